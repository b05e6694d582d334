import { createEstimate, type CostEstimate } from '../../../../../shared/cost-estimate.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { listFrequentValues } from '../../../../core/profile/probes.ts';
import { INSTRUCTION_COSTS } from '../../analysis/machine-cost.ts';
import type { LlvmModule } from '../../module.ts';
import { getHistogram } from '../../profile/probes.ts';
import { estimateBlockSize } from '../../transform/code-size.ts';
import { SpecializationCostModel } from '../specialize/cost-model.ts';
import { propagateAssumptions, type Assumption } from './inputs.ts';

/** LLVM fully unrolls a small loop with at most about this constant trip count. */
const MAX_UNROLLED_TRIPS = 16n;
/** The increment, compare and branch of one iteration. */
const LOOP_OVERHEAD = 3;

/** A copy of some blocks in which `assumptions` hold. */
export interface Version {
  assumptions: readonly Assumption[];
  /** The probability that all `assumptions` hold, if they are independent. */
  fraction: number;
  /** The assumed variables, and what is computed from them before the blocks. */
  constants: Map<Value, Value>;
  /** The blocks that end in the exit test of a loop whose trip count becomes a small constant. */
  unrolledExits: Block[];
  estimate: CostEstimate;
}

/** `blocks` are in reverse postorder, and are entered `entryCount` times. Requires counts. */
export function planVersion(
  module: LlvmModule,
  blocks: readonly Block[],
  entryCount: number,
  assumptions: readonly Assumption[],
): Version {
  const members = new Set(blocks);
  const constants = propagateAssumptions(module, assumptions, ({ parent }) => !members.has(parent));
  const costModel = new SpecializationCostModel(module);
  for (const [value, constant] of constants) costModel.knownValues.set(value, constant);
  const hasConstantBound = ({ terminator: { op, operands } }: Block): boolean =>
    op === 'br' &&
    operands.some(
      (test) =>
        test.kind === 'instruction' &&
        test.op === 'icmp' &&
        test.operands.some((operand) => costModel.knownValues.has(operand)),
    );

  const reachableBlocks = new Set([blocks[0]]);
  const unrolledExits: Block[] = [];
  let [savedCount, size] = [0, 0];
  for (const block of blocks) {
    if (!reachableBlocks.has(block)) continue;
    const { benefit, takenEdge } = costModel.evaluateBlock(block);
    const isUnrolled = !takenEdge && hasConstantBound(block) && hasFewTrips(module, block);
    if (isUnrolled) unrolledExits.push(block);
    savedCount += (benefit + (isUnrolled ? LOOP_OVERHEAD : 0)) * block.count;
    size += estimateBlockSize(block);
    for (const { to } of takenEdge ? [takenEdge] : block.successors) reachableBlocks.add(to);
  }
  const fraction = assumptions.reduce((product, assumption) => product * assumption.fraction, 1);
  const guardCost = assumptions.length * INSTRUCTION_COSTS.guard;
  const estimate = createEstimate({
    removedInstructions: savedCount * fraction,
    addedInstructions: entryCount * guardCost,
    codeGrowth: size + guardCost,
  });
  return { assumptions, fraction, constants, unrolledExits, estimate };
}

function hasFewTrips({ metadata }: LlvmModule, { terminator }: Block): boolean {
  const histogram = getHistogram(metadata, terminator, 'trips');
  const mostFrequent = histogram && listFrequentValues(histogram).at(0);
  return !!mostFrequent && mostFrequent.value <= MAX_UNROLLED_TRIPS && mostFrequent.fraction >= 0.3;
}
