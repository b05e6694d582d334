import type { BlockJson } from './schema.ts';

/**
 * Computes each block's loop depth as Ion does: a loop contains every block listed between its header and its back
 * edge, even an exit block. Dominators cannot be used, since on-stack replacement (OSR) makes outer loops irreducible.
 */
export function computeLoopDepths(blocks: readonly Pick<BlockJson, 'id' | 'attributes' | 'successors'>[]): number[] {
  const depthById = new Map<number, number>();
  let depth = 0;
  for (const { id, attributes, successors } of blocks) {
    if (attributes.includes('loopheader')) depth++;
    depthById.set(id, depth);
    if (attributes.includes('backedge') && depth > 0 && depthById.has(successors[0])) depth--;
  }
  // The OSR entry has the depth of its successor, regardless of its position in `blocks`.
  return blocks.map(
    ({ id, attributes, successors }) => depthById.get(attributes.includes('osr') ? successors[0] : id) ?? 0,
  );
}
