import type { Block } from '../../ir/block.ts';
import type { Edge } from '../../ir/edge.ts';
import { getLayerSpan, type Layers } from './layers.ts';

/** An edge with this fraction of the hottest incoming count may become the tree edge, to keep the hot path straight. */
const MIN_TREE_EDGE_FRACTION = 0.5;

/** The block's parent in the layout tree. `edge` is the CFG edge between them, or null for a block below a loop. */
export interface LayoutParent {
  from: Block;
  edge: Edge | null;
  weight: number;
}

/** The result is indexed by block ID. A block in the top layer has no parent. */
export function chooseLayoutParents({ order, layerByBlockId, loopBottoms }: Layers): (LayoutParent | undefined)[] {
  const layoutParents = new Array<LayoutParent | undefined>(layerByBlockId.length);
  const isForwardEdge = (edge: Edge): boolean => getLayerSpan(edge, layerByBlockId) > 0;
  const maxOutgoingWeight = new Float64Array(layerByBlockId.length);
  // The number of edges on the tree path to each block that are not their source's hottest outgoing edge.
  const deviationCounts = new Int32Array(layerByBlockId.length);
  const countDeviations = (edge: Edge): number =>
    deviationCounts[edge.from.id] + (getEdgeWeight(edge) < maxOutgoingWeight[edge.from.id] ? 1 : 0);
  const isBetter = (a: Edge, b: Edge): boolean =>
    (countDeviations(b) - countDeviations(a) ||
      getEdgeWeight(a) - getEdgeWeight(b) ||
      getLayerSpan(b, layerByBlockId) - getLayerSpan(a, layerByBlockId)) > 0;
  const usedLoopBottoms = new Set<Block>();

  for (const block of order) {
    maxOutgoingWeight[block.id] = getMaxWeight(block.successors.filter(isForwardEdge));
    const incomingEdges = block.predecessors.filter(isForwardEdge);
    if (incomingEdges.length === 0) continue;
    const minWeight = getMaxWeight(incomingEdges) * MIN_TREE_EDGE_FRACTION;
    const edge = incomingEdges
      .filter((candidate) => getEdgeWeight(candidate) >= minWeight)
      .reduce((a, b) => (isBetter(b, a) ? b : a));
    // Position a loop's exit below the loop, not beside it; otherwise consecutive loops shift horizontally.
    const bottom = loopBottoms.get(edge);
    if (
      bottom &&
      !usedLoopBottoms.has(bottom) &&
      !bottom.successors.some(isForwardEdge) &&
      !isUnusedExit(edge, bottom)
    ) {
      usedLoopBottoms.add(bottom);
      deviationCounts[block.id] = deviationCounts[bottom.id];
      layoutParents[block.id] = { from: bottom, edge: null, weight: getEdgeWeight(edge) };
    } else {
      deviationCounts[block.id] = countDeviations(edge);
      layoutParents[block.id] = { from: edge.from, edge, weight: getEdgeWeight(edge) };
    }
  }
  return layoutParents;
}

function isUnusedExit(exit: Edge, bottom: Block): boolean {
  return exit.count === 0 && bottom.count > 0;
}

function getMaxWeight(edges: Edge[]): number {
  return edges.reduce((maxWeight, edge) => Math.max(maxWeight, getEdgeWeight(edge)), 0);
}

function getEdgeWeight(edge: Edge): number {
  // Round to single precision, so that floating-point error in derived counts does not break ties.
  return edge.count > 0 ? Math.fround(edge.count) : 0;
}
