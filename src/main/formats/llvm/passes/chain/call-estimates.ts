import { createEstimate, sumEstimates, type CostEstimate } from '../../../../../shared/cost-estimate.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { INSTRUCTION_COSTS } from '../../analysis/machine-cost.ts';
import { getModuleFlag } from '../../ir/module-flags.ts';
import { getCallArguments } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { isHotCount } from '../../profile/thresholds.ts';
import { BENEFIT_PER_HIT, type PromotionCandidate } from './cost-model.ts';

/** The limits of LLVM's own indirect call promotion, which runs after an LTO link. */
const LLVM_PROMOTION = { maxTargets: 3, minRemainingFraction: 0.3, minTotalFraction: 0.05 };
/** Position-independent code needs one instruction for the target's address. */
const TARGET_GUARD_COST = INSTRUCTION_COSTS.guard + 1;
/** Per promoted call: a conditional branch is predicted better than an indirect call with several targets. */
const SAVED_MISPREDICTIONS = 0.03;
/** The call and the C library's dispatch on a small size, net of the inline expansion. */
const SMALL_MEMOP_COST = 14;
const SMALL_MEMOP_SIZE = 4;

export function estimateCallPromotion(
  module: LlvmModule,
  call: Instruction,
  members: readonly PromotionCandidate[],
  totalCount: number,
): CostEstimate {
  const callCost = INSTRUCTION_COSTS.call + getCallArguments(call).length;
  const isLtoInput = getModuleFlag(module.metadata, 'EnableSplitLTOUnit') !== null;
  let isPromotedByLlvm = isLtoInput && isHotCount(module.profileThresholds, totalCount);
  return sumOverChain(members, totalCount, ({ count, benefitPerHit }, remainingCount, index) => {
    isPromotedByLlvm &&=
      index < LLVM_PROMOTION.maxTargets &&
      count >= LLVM_PROMOTION.minRemainingFraction * remainingCount &&
      count >= LLVM_PROMOTION.minTotalFraction * totalCount;
    if (isPromotedByLlvm) return {};
    return {
      removedInstructions: benefitPerHit === BENEFIT_PER_HIT.inlinedCall ? count * callCost : 0,
      addedInstructions: remainingCount * TARGET_GUARD_COST,
      savedMispredictions: count < totalCount ? count * SAVED_MISPREDICTIONS : 0,
      codeGrowth: TARGET_GUARD_COST + callCost,
    };
  });
}

export function estimateSizeVersioning(members: readonly PromotionCandidate[], totalCount: number): CostEstimate {
  return sumOverChain(members, totalCount, ({ count }, remainingCount) => ({
    removedInstructions: count * SMALL_MEMOP_COST,
    addedInstructions: remainingCount * INSTRUCTION_COSTS.guard,
    codeGrowth: INSTRUCTION_COSTS.guard + SMALL_MEMOP_SIZE,
  }));
}

/** `remainingCount` is the number of executions that reach the guard of `member`. */
function sumOverChain(
  members: readonly PromotionCandidate[],
  totalCount: number,
  estimateMember: (member: PromotionCandidate, remainingCount: number, index: number) => Partial<CostEstimate>,
): CostEstimate {
  let remainingCount = totalCount;
  return sumEstimates(
    members.map((member, index) => {
      const estimate = createEstimate(estimateMember(member, remainingCount, index));
      remainingCount -= member.count;
      return estimate;
    }),
  );
}
