import type { DominatorTree } from '../analysis/dominators.ts';
import { getRegionBlocks, findRegions, type Region } from '../analysis/regions.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { findDisplayLoops } from './loops.ts';

/** More deeply nested structures are omitted, which keeps their total size linear in the block count. */
const MAX_DEPTH = 10;

/** A loop or region, which can be drawn as a cluster or collapsed. */
export interface Structure {
  id: string;
  kind: 'loop' | 'region';
  /** The loop header or region entry is first. */
  blocks: Block[];
}

export function getStructureId(kind: Structure['kind'], entry: Block): string {
  return `[${kind}] ${entry.label}`;
}

/** Returns the loops and regions of `func`, largest first. */
export function findStructures(func: Func, tree: DominatorTree): Structure[] {
  const structures: Structure[] = [];
  const addStructure = (kind: Structure['kind'], blocks: Block[]): void => {
    structures.push({ id: getStructureId(kind, blocks[0]), kind, blocks });
  };
  const forest = findDisplayLoops(func, tree);
  const loopSizes = new Map<Block, number>();
  for (const loop of forest.loops) {
    if (loop.depth > MAX_DEPTH) continue;
    const blocks = forest.getLoopBlocks(loop);
    loopSizes.set(loop.header, blocks.length);
    addStructure('loop', blocks);
  }
  const depths = new Map<Region | null, number>();
  for (const region of findRegions(func, tree)) {
    const depth = (depths.get(region.parent) ?? 0) + 1;
    depths.set(region, depth);
    if (depth > MAX_DEPTH) continue;
    const blocks = getRegionBlocks(region);
    if (blocks.length > 1 && blocks.length !== loopSizes.get(region.entry)) addStructure('region', blocks);
  }
  return structures.sort((a, b) => b.blocks.length - a.blocks.length);
}
