import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';

/** Returns the blocks reachable from `entries`, each before its successors except along back edges. */
export function computeReversePostorder(func: Func, entries: readonly Block[] = func.entries): Block[] {
  const order: Block[] = [];
  const nextSuccessor = new Int32Array(func.blockIdLimit).fill(-1);
  for (const entry of entries.toReversed()) {
    if (nextSuccessor[entry.id] >= 0) continue;
    nextSuccessor[entry.id] = 0;
    const path = [entry];
    while (path.length > 0) {
      const block = path[path.length - 1];
      if (nextSuccessor[block.id] === block.successors.length) {
        order.push(block);
        path.pop();
        continue;
      }
      const successor = block.successors[nextSuccessor[block.id]++].to;
      if (nextSuccessor[successor.id] < 0) {
        nextSuccessor[successor.id] = 0;
        path.push(successor);
      }
    }
  }
  return order.reverse();
}
