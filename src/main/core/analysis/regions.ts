import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { buildDominatorTree, buildPostDominatorTree, type DominatorTree } from './dominators.ts';

/** A single-entry single-exit region. `entry` is part of the region and `exit` is not. */
export interface Region {
  entry: Block;
  exit: Block;
  parent: Region | null;
  children: Region[];
  /** The blocks whose innermost region this is, entry first. */
  directBlocks: Block[];
  /** The number of edges from inside the region to `exit`, and to `entry`. */
  exitEdgeCount: number;
  backEdgeCount: number;
}

/** Returns the smallest region that starts at each branch, if there is one. Outer regions come first. */
export function findRegions(func: Func, tree: DominatorTree = buildDominatorTree(func)): Region[] {
  const postTree = buildPostDominatorTree(func);
  const regionByEntry = new Map<Block, Region>();
  for (const entry of tree.getPreorder().reverse()) {
    const exit = entry.successors.length > 1 ? postTree.getImmediateDominator(entry) : null;
    const region = exit && collectRegion(entry, exit, tree, regionByEntry);
    if (!region) continue;
    for (const child of region.children) child.parent = region;
    regionByEntry.set(entry, region);
  }
  return [...regionByEntry.values()].reverse();
}

/** Returns the blocks of `region` and its inner regions, entry first. */
export function getRegionBlocks(region: Region): Block[] {
  const nestedRegions = [region];
  for (const member of nestedRegions) for (const child of member.children) nestedRegions.push(child);
  return nestedRegions.flatMap((member) => member.directBlocks);
}

/** Traverses from `entry` to `exit`, treating each inner region in `regionByEntry` as one node. */
function collectRegion(
  entry: Block,
  exit: Block,
  tree: DominatorTree,
  regionByEntry: Map<Block, Region>,
): Region | null {
  const region: Region = {
    entry,
    exit,
    parent: null,
    children: [],
    directBlocks: [],
    exitEdgeCount: 0,
    backEdgeCount: 0,
  };
  const internalEdgeCounts = new Map([[entry, 0]]);
  const addIncomingEdges = (block: Block, edgeCount: number): void => {
    if (block === exit) region.exitEdgeCount += edgeCount;
    else internalEdgeCounts.set(block, (internalEdgeCounts.get(block) ?? 0) + edgeCount);
  };
  for (const block of internalEdgeCounts.keys()) {
    const inner = regionByEntry.get(block);
    if (!tree.dominates(entry, block) || inner?.parent) return null;
    if (inner) {
      region.children.push(inner);
      addIncomingEdges(inner.entry, inner.backEdgeCount);
      addIncomingEdges(inner.exit, inner.exitEdgeCount);
    } else {
      region.directBlocks.push(block);
      for (const edge of block.successors) addIncomingEdges(edge.to, 1);
    }
  }
  for (const [block, edgeCount] of internalEdgeCounts) {
    if (block === entry) region.backEdgeCount = edgeCount;
    else if (edgeCount !== block.predecessors.filter((edge) => tree.isReachable(edge.from)).length) return null;
  }
  return region;
}
