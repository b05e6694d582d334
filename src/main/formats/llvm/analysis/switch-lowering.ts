import type { Block } from '../../../core/ir/block.ts';
import { getUnsignedValue } from '../ir/constants.ts';
import { INSTRUCTION_COSTS } from './machine-cost.ts';

/** LLVM's back end tests a case with this probability before the others. */
const BACKEND_PEEL_PROBABILITY = 0.66;
/** LLVM's back end lowers a switch with at most this many cases to compares, in descending order of weight. */
const MAX_COMPARED_CASES = 3;
/** With at most this many destinations, the back end prefers bit tests to a jump table. */
const MAX_BIT_TEST_DESTINATIONS = 3;
const MIN_JUMP_TABLE_DENSITY = 0.1;
/** Before a jump to this many destinations, the back end emits register copies and reloads that only some need. */
const MIN_WIDE_DESTINATIONS = 16;
const WIDE_SWITCH_COPIES = 2;
/** Bit tests, or a search tree with the hot cases near its root. */
const SEARCH_COST = 2 * INSTRUCTION_COSTS.guard;

/** Returns the instructions per execution of the switch that ends `block`, or 0 if LLVM may make it branch-free. */
export function estimateDispatchCost({ terminator, successors }: Block): number {
  const destinations = new Set(successors.slice(1).map(({ to }) => to));
  const joinBlocks = new Set([...destinations].map((block) => skipEmptyBlock(block)));
  const [join] = joinBlocks;
  // A switch that only selects values becomes a lookup table.
  if (joinBlocks.size === 1 && (join === null || join.first?.op === 'phi')) return 0;
  const values = terminator.operands.slice(1).map((value) => Number(getUnsignedValue(value)));
  const minValue = values.reduce((a, b) => Math.min(a, b), Infinity);
  const range = values.reduce((a, b) => Math.max(a, b), 0) - minValue + 1;
  if (destinations.size <= MAX_BIT_TEST_DESTINATIONS || values.length < MIN_JUMP_TABLE_DENSITY * range)
    return SEARCH_COST;
  const rebaseCost = minValue > 0 ? 1 : 0;
  return (
    INSTRUCTION_COSTS.jumpTable + rebaseCost + (destinations.size >= MIN_WIDE_DESTINATIONS ? WIDE_SWITCH_COPIES : 0)
  );
}

/** Returns the successor of `block` if it only jumps, null if it only returns, and otherwise `block`. */
function skipEmptyBlock(block: Block): Block | null {
  const { terminator, successors } = block;
  if (block.getInstructions().some((instruction) => instruction !== terminator && instruction.role === 'executable'))
    return block;
  return terminator.op === 'ret' ? null : successors.length === 1 ? successors[0].to : block;
}

/** Returns the machine instructions that a switch executes in all. `caseCounts` is in descending order. */
export function estimateSwitchInstructions(
  caseCounts: readonly number[],
  defaultCount: number,
  dispatchCost: number,
): number {
  const estimateUnpeeled = (counts: readonly number[], entryCount: number): number =>
    counts.length <= MAX_COMPARED_CASES ? estimateCompareInstructions(counts, entryCount) : entryCount * dispatchCost;
  const totalCount = caseCounts.reduce((sum, count) => sum + count, defaultCount);
  return caseCounts[0] >= BACKEND_PEEL_PROBABILITY * totalCount
    ? totalCount * INSTRUCTION_COSTS.guard + estimateUnpeeled(caseCounts.slice(1), totalCount - caseCounts[0])
    : estimateUnpeeled(caseCounts, totalCount);
}

/** Returns the machine instructions that a compare chain executes in all, if it is entered `entryCount` times. */
export function estimateCompareInstructions(hitCounts: readonly number[], entryCount: number): number {
  let [compareCount, remainingCount] = [0, entryCount];
  for (const hitCount of hitCounts) {
    compareCount += remainingCount;
    remainingCount -= hitCount;
  }
  return compareCount * INSTRUCTION_COSTS.guard;
}
