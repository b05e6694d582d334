import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { buildPostDominatorTree } from '../../../../core/analysis/dominators.ts';
import { computeReversePostorder } from '../../../../core/analysis/order.ts';
import { isCall } from '../../ir/details.ts';
import { getCallAttributes } from '../../analysis/effects.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';

/** `__builtin_expect` gives the unlikely successor a probability of 1/2001. */
const UNLIKELY_PROBABILITY = 1 / 1000;

/** Returns cold blocks in reverse postorder. Static hints apply only to unmeasured blocks. Requires counts. */
export function findColdBlocks(module: LlvmModule, func: Func): Block[] {
  const order = computeReversePostorder(func);
  const coldThreshold = module.profileThresholds.cold;
  const isMeasured = (block: Block): boolean => block.count >= 0 && !block.estimated;
  const coldBlocks = new Set(
    order.filter((block) => (isMeasured(block) ? block.count <= coldThreshold : hasColdHint(module, block))),
  );
  const unmeasuredBlocks = order.filter((block) => !isMeasured(block));
  for (const block of unmeasuredBlocks.toReversed()) {
    const { successors } = block;
    if (successors.length > 0 && successors.every(({ to }) => coldBlocks.has(to))) coldBlocks.add(block);
  }
  if (unmeasuredBlocks.length > 0) {
    const postDominatorTree = buildPostDominatorTree(func);
    const nonColdBlocks = new Set([
      func.entry,
      ...order.filter((block) => isMeasured(block) && !coldBlocks.has(block)),
    ]);
    for (const block of nonColdBlocks) {
      const weightSum = sumSuccessorWeights(block);
      const isUnlikely = ({ weight }: Edge): boolean => weightSum > 0 && weight / weightSum <= UNLIKELY_PROBABILITY;
      for (const edge of block.successors) {
        // A loop exit is unlikely per iteration, but is always taken if it post-dominates `block`.
        if (!coldBlocks.has(edge.to) && (!isUnlikely(edge) || postDominatorTree.dominates(edge.to, block)))
          nonColdBlocks.add(edge.to);
      }
    }
    for (const block of unmeasuredBlocks) if (!nonColdBlocks.has(block)) coldBlocks.add(block);
  }
  return order.filter((block) => coldBlocks.has(block));
}

function hasColdHint(module: LlvmModule, block: Block): boolean {
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    if (instruction.op === 'landingpad') return true;
    // A sanitizer trap must not move, because its address identifies the failed check.
    if (!isCall(instruction) || instruction.attachments.includes('!nosanitize')) continue;
    if (getCallAttributes(module, instruction).has('cold')) return true;
  }
  return false;
}
