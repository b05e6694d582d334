import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { makePoison } from '../../ir/constants.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { deriveName, splitEdge } from '../../../../core/transform/blocks.ts';
import { getSiteOutcome, getExecutionCount, setGuardWeights } from './guard.ts';
import type { ChainedCompare } from './chained-compare.ts';

export interface ExitCounts {
  /** Execution count of each compare's hit edge. */
  hitCounts: Map<ChainedCompare, number>;
  /** Execution count of the last miss edge. */
  fallbackCount: number;
}

/** Requires block counts. A branch without weights is assumed to have a probability of 50%. */
export function computeExitCounts(compareChain: readonly ChainedCompare[]): ExitCounts {
  const head = compareChain[0].branch.parent;
  let fallbackCount = getExecutionCount(head) || sumSuccessorWeights(head);
  const hitCounts = new Map<ChainedCompare, number>();
  for (const chainedCompare of compareChain) {
    const weightSum = sumSuccessorWeights(chainedCompare.branch.parent);
    const count = weightSum > 0 ? (fallbackCount * chainedCompare.hit.weight) / weightSum : fallbackCount / 2;
    hitCounts.set(chainedCompare, count);
    fallbackCount -= count;
  }
  return { hitCounts, fallbackCount: Math.max(fallbackCount, 0) };
}

/** Moves the compares between the existing blocks into `order`. Afterwards, each hit edge is the true edge. */
export function permuteCompareChain(compareChain: readonly ChainedCompare[], order: readonly ChainedCompare[]): void {
  const { hitCounts, fallbackCount } = computeExitCounts(compareChain);
  const blocks = compareChain.map(({ branch }) => branch.parent);
  const missEdges = compareChain.map(({ miss }) => miss);
  const lastCompare = order[order.length - 1];
  // A phi must have the same incoming value for all edges from one block.
  if (lastCompare.hit.to === missEdges[missEdges.length - 1].to) splitEdge(lastCompare.hit, 'chain.hit');
  for (const { branch, hit } of compareChain) {
    hit.origin ??= getSiteOutcome(branch, branch.parent.successors.indexOf(hit));
    branch.detach();
  }
  for (const block of blocks.slice(1)) hoistRemainingInstructions(block, blocks[0]);
  order.forEach((chainedCompare, i) => {
    insertCompareAndBranch(chainedCompare, blocks[i]);
    chainedCompare.hit.from = blocks[i];
    chainedCompare.hit.kind = 'flow';
    missEdges[i].origin = null;
    blocks[i].successors = [chainedCompare.hit, missEdges[i]];
  });
  for (const { compare, offset } of compareChain) for (const original of [compare, offset]) eraseIfUnused(original);
  setGuardWeights(
    order.map((chainedCompare, i) => ({
      hit: chainedCompare.hit,
      miss: missEdges[i],
      count: hitCounts.get(chainedCompare) ?? 0,
    })),
    fallbackCount,
  );
}

/** Moves the instructions of `block` to `head`, the only block that still dominates all their users. */
function hoistRemainingInstructions(block: Block, head: Block): void {
  for (const instruction of block.getInstructions()) {
    head.insert(instruction);
    instruction.flags = '';
    // The assignment did not execute on every path through `head`, so mark the variable's value as unknown.
    const isDebugAssignment = instruction.op === 'dbg_value' || instruction.op === 'dbg_assign';
    if (isDebugAssignment) instruction.setOperands(instruction.operands.map(({ type }) => makePoison(type)));
  }
}

/** Clones the compare into `block` without flags such as `nuw`, which may depend on the preceding compares. */
function insertCompareAndBranch(
  { offset, compare, constant, operand, predicate, branch }: ChainedCompare,
  block: Block,
): void {
  const insertClone = (original: Instruction, clone: Instruction): Instruction => {
    clone.flags = '';
    clone.name = original.name || deriveName(original, 'test');
    return block.insert(clone);
  };
  const test = insertClone(compare, compare.copy([offset ? insertClone(offset, offset.copy()) : operand, constant]));
  test.detail = predicate;
  branch.setOperand(0, test);
  block.insert(branch);
}

export function eraseIfUnused(instruction: Instruction | null): void {
  if (instruction?.block && instruction.useCount === 0) instruction.erase();
}
