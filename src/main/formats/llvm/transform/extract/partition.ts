import type { Block } from '../../../../core/ir/block.ts';
import { hasExceptionHandling, checkRegionControlFlow } from './legality.ts';

/**
 * Partitions `blocks`, which must be extractable and in reverse postorder, into maximal legal regions, header first.
 * Omits blocks whose exception handling extends beyond their region.
 */
export function partitionIntoRegions(blocks: readonly Block[]): Block[][] {
  return findSingleEntryRegions(blocks).flatMap((region) => {
    if (!region.some(hasExceptionHandling) || !checkRegionControlFlow(region, new Set(region))) return [region];
    return findSingleEntryRegions(region.filter((block) => !hasExceptionHandling(block)));
  });
}

/** A block belongs to the region of its predecessors if they all share one; otherwise it is a region header. */
function findSingleEntryRegions(blocks: readonly Block[]): Block[][] {
  const members = new Set(blocks);
  const headers = new Set(
    blocks.filter(
      ({ predecessors }) => predecessors.length === 0 || predecessors.some(({ from }) => !members.has(from)),
    ),
  );
  const headerByBlock = new Map<Block, Block>();
  // Optimistically ignore back edges. If one comes from another region, make its target a header and iterate.
  for (let hasConverged = false; !hasConverged;) {
    headerByBlock.clear();
    for (const block of blocks) {
      let commonHeader: Block | undefined = headers.has(block) ? block : undefined;
      for (const { from } of block.predecessors) {
        const header = headerByBlock.get(from);
        if (header) commonHeader = !commonHeader || commonHeader === header ? header : block;
      }
      headerByBlock.set(block, commonHeader ?? block);
    }
    hasConverged = true;
    for (const [block, header] of headerByBlock) {
      if (header === block || block.predecessors.every(({ from }) => headerByBlock.get(from) === header)) continue;
      headers.add(block);
      hasConverged = false;
    }
  }
  const blocksByHeader = new Map<Block, Block[]>();
  for (const [block, header] of headerByBlock)
    if (!blocksByHeader.get(header)?.push(block)) blocksByHeader.set(header, [block]);
  return [...blocksByHeader.values()];
}
