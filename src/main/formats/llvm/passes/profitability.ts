import {
  computeBenefit,
  createEstimate,
  getSavedInstructions,
  type CostEstimate,
} from '../../../../shared/cost-estimate.ts';
import { computeDynamicInstructionCount } from '../../../core/analysis/counts.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Options, PassContext, RemarkInput } from '../../../core/pass/pass.ts';
import type { RemarkCode } from '../../../core/pass/remark-codes.ts';
import { formatShortCount } from '../../../core/view/captions.ts';
import type { LlvmModule } from '../module.ts';

/** Minimum benefit per instruction of code growth, as a multiple of the profile's hot count threshold. */
export const DEFAULT_MIN_BENEFIT_PER_INSTRUCTION = 0.25;

/** An edit to the CFG perturbs register allocation and block placement by about this fraction of a function's cost. */
const CODEGEN_NOISE_FRACTION = 0.01;

/** Returns the benefit below which an edit to the CFG of `func` is as likely to lose as to gain. Requires counts. */
export function estimateCodegenNoise(func: Func): number {
  return CODEGEN_NOISE_FRACTION * (computeDynamicInstructionCount(func) || 0);
}

/** An edit that a pass could make. */
export interface Candidate {
  anchor: Instruction | Block;
  code: RemarkCode;
  /** The subject of the remark's sentence, such as "Inlining f". */
  description: string;
  estimate: CostEstimate;
  /** True if LLVM would make the same edit by itself. `estimate` then only ranks the candidate, and is not reported. */
  isRedundant?: boolean;
  /** A lower bound on the benefit, in addition to that for the code growth. */
  minBenefit?: number;
}

export interface ProfitabilityLimits {
  minBenefitPerInstruction?: number;
  remainingSizeBudget?: number;
}

/** Returns whether `candidate` is profitable and within `limits`. Emits the applied or missed remark. */
export function tryAcceptCandidate(
  context: PassContext<Options, LlvmModule>,
  func: Func,
  candidate: Candidate,
  {
    minBenefitPerInstruction = DEFAULT_MIN_BENEFIT_PER_INSTRUCTION,
    remainingSizeBudget = Infinity,
  }: ProfitabilityLimits = {},
): boolean {
  const { anchor, code, description, estimate } = candidate;
  const benefit = computeBenefit(estimate);
  const { codeGrowth } = estimate;
  const minBenefit = Math.max(
    candidate.minBenefit ?? 0,
    codeGrowth * minBenefitPerInstruction * context.module.profileThresholds.hot,
  );
  const emitRemark = (fields: Pick<RemarkInput, 'kind' | 'code' | 'reason'> & Partial<RemarkInput>): boolean => {
    context.emitRemark(func.name, {
      value: benefit,
      threshold: minBenefit,
      weight: benefit,
      anchor,
      estimate,
      ...fields,
    });
    return fields.kind === 'applied';
  };
  const effects = `${describeEstimate(estimate)}${context.module.hasRelativeCounts ? ', on the scale of the sampled counts' : ''}`;
  if (!(benefit > minBenefit))
    return emitRemark({ kind: 'missed', code: 'no-gain', reason: `${description} is unprofitable: it ${effects}.` });
  if (!(codeGrowth <= remainingSizeBudget))
    return emitRemark({
      kind: 'missed',
      code: 'growth-budget',
      reason: `${description} would add ${Math.round(codeGrowth)} instructions, but the remaining size budget is ${Math.floor(remainingSizeBudget)}.`,
      value: codeGrowth,
      threshold: remainingSizeBudget,
    });
  if (candidate.isRedundant) {
    const reason = `${description} counts as no saving, because LLVM would make the same edit.`;
    return emitRemark({ kind: 'applied', code, reason, value: 0, threshold: 0, weight: 0, estimate: createEstimate() });
  }
  return emitRemark({ kind: 'applied', code, reason: `${description} ${effects}.` });
}

/** Returns a predicate such as "saves about 2M executed instructions for a code growth of 12". */
function describeEstimate(estimate: CostEstimate): string {
  const amounts: [number, string][] = [
    [getSavedInstructions(estimate), 'executed instructions'],
    [estimate.savedMispredictions, 'mispredictions'],
    [estimate.savedStallCycles, 'stall cycles'],
  ];
  const describeAmounts = (verb: string, sign: number): string[] => {
    const texts = amounts
      .filter(([amount]) => Math.round(amount * sign) > 0)
      .map(([amount, unit]) => `${formatShortCount(Math.round(amount * sign))} ${unit}`);
    return texts.length > 0 ? [`${verb} about ${texts.join(' and ')}`] : [];
  };
  const effects = [...describeAmounts('saves', 1), ...describeAmounts('adds', -1)].join(' and ');
  return `${effects || 'saves nothing'} for a code growth of ${Math.round(estimate.codeGrowth)}`;
}

/** Sorts `candidates` in place by descending benefit per instruction of code growth. */
export function sortByBenefitPerSize<T extends Candidate>(candidates: T[]): T[] {
  const getRatio = ({ estimate }: T): number => computeBenefit(estimate) / Math.max(estimate.codeGrowth, 1);
  return candidates.sort((a, b) => getRatio(b) - getRatio(a));
}
