import { addEdge, type Edge } from '../ir/edge.ts';
import type { Block } from '../ir/block.ts';
import { Func } from '../ir/function.ts';
import type { BlockGroup } from './collapse.ts';

/** The collapsed graph that is passed to the layout. */
export interface LayoutGraph {
  /** Has one empty block per element of `groups`; the block ID is the element's index. */
  func: Func;
  groups: BlockGroup[];
  /** Maps the ID of each original block to its index in `groups`. */
  groupIndex: Int32Array;
  /** Maps each edge to the original edges that it represents. */
  originalEdges: Map<Edge, Edge[]>;
}

export function buildLayoutGraph(source: Func, groups: BlockGroup[]): LayoutGraph {
  const func = new Func(source.name, source.dialect);
  const groupIndex = new Int32Array(source.blockIdLimit);
  const nodes = groups.map((group, index) => {
    for (const block of group.blocks) groupIndex[block.id] = index;
    const node = func.addBlock(group.id);
    node.count = group.blocks[0].count;
    return node;
  });
  const originalEdges = new Map<Edge, Edge[]>();
  groups.forEach((group, index) => {
    const outgoingEdges = group.blocks
      .flatMap((block) => block.successors)
      .filter((edge) => group.kind === 'block' || groupIndex[edge.to.id] !== index);
    for (const parallelEdges of bundleEdges(outgoingEdges, (block) => groupIndex[block.id]).values()) {
      const edge = addEdge(nodes[index], nodes[groupIndex[parallelEdges[0].to.id]]);
      edge.kind = parallelEdges[0].kind;
      edge.count = sumCounts(parallelEdges);
      originalEdges.set(edge, parallelEdges);
    }
  });
  func.secondaryEntries = source.secondaryEntries.map((entry) => nodes[groupIndex[entry.id]]);
  addEntriesForUnreachableBlocks(func);
  return { func, groups, groupIndex, originalEdges };
}

/** Groups `edges` by kind and by the index of their target. */
export function bundleEdges(edges: readonly Edge[], getIndex: (target: Block) => number): Map<number, Edge[]> {
  const bundles = new Map<number, Edge[]>();
  for (const edge of edges) {
    const key = getIndex(edge.to) * 2 + (edge.kind === 'flow' ? 0 : 1);
    const bundle = bundles.get(key);
    if (bundle) bundle.push(edge);
    else bundles.set(key, [edge]);
  }
  return bundles;
}

export function sumCounts(items: readonly { count: number }[]): number {
  return items.reduce((sum, item) => sum + item.count, 0);
}

/** Adds entries to `func` until every block is reachable. */
function addEntriesForUnreachableBlocks(func: Func): void {
  const visited = new Set<Block>();
  const entries: Block[] = [];
  const sources = func.blocks.filter((block) => block.predecessors.length === 0);
  const declaredEntries = new Set(func.entries);
  for (const entry of new Set(func.entries.concat(sources, func.blocks))) {
    if (visited.has(entry) && !declaredEntries.has(entry)) continue;
    entries.push(entry);
    visited.add(entry);
    const worklist = [entry];
    for (const block of worklist) {
      for (const { to } of block.successors) {
        if (!visited.has(to)) worklist.push(to);
        visited.add(to);
      }
    }
  }
  func.secondaryEntries = entries.slice(1);
}
