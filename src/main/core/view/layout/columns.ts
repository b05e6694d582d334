import type { Block } from '../../ir/block.ts';
import type { Edge } from '../../ir/edge.ts';
import { getLayerSpan, type Layers } from './layers.ts';
import {
  attachSubtree,
  getBottomLayer,
  GRID,
  LEFT,
  RIGHT,
  shiftRight,
  stackBounds,
  type SubtreeBounds,
} from './subtree-bounds.ts';
import { chooseLayoutParents } from './layout-tree.ts';

const BLOCK_MARGIN = 14;
const LANE_MARGIN = 7;

export interface Columns {
  /** The x coordinate of each block's centre, by block ID. */
  xByBlockId: Float64Array;
  /** The vertical lane of each edge that spans several layers. */
  laneByEdge: Map<Edge, { x: number }>;
}

/** A node of the layout tree: a block or a lane, positioned directly below `parent`. */
interface TreeNode {
  parent: TreeNode | null;
  /** Relative to the axis of `parent`, until the final pass makes it absolute. */
  x: number;
  /** The weight of the edge from `parent`; -1 for a lane, which is below every edge weight. */
  weight: number;
  bounds: SubtreeBounds | null;
  children: TreeNode[];
}

type BoundedTreeNode = TreeNode & { bounds: SubtreeBounds };

/** Offsets the endpoint of a retranslation edge, so that it does not overlap a flow edge. */
export function getArrivalOffset(edge: Edge): number {
  return edge.kind === 'flow' ? 0 : -2 * GRID;
}

/**
 * Builds a layout tree from hot predecessors and packs it, with the hottest child directly below its parent.
 * Other long edges share lanes by destination, and a lane is one tree node regardless of its layer span.
 */
export function assignColumns(layers: Layers, getWidth: (block: Block) => number): Columns {
  const { order, layerByBlockId } = layers;
  const root = createTreeNode(null, 0, null);
  const nodeByBlockId = new Array<TreeNode>(layerByBlockId.length);
  const laneByEdge = new Map<Edge, { x: number }>();
  const lanes: TreeNode[] = [];
  const layoutParents = chooseLayoutParents(layers);
  for (const block of order) {
    const layoutParent = layoutParents[block.id];
    nodeByBlockId[block.id] = createTreeNode(
      layoutParent ? nodeByBlockId[layoutParent.from.id] : root,
      layoutParent?.weight ?? 0,
      null,
    );
    const longEdgeBundles = bundleIncomingEdges(
      block,
      (edge) => edge !== layoutParent?.edge && getLayerSpan(edge, layerByBlockId) > 1,
    );
    for (const edges of longEdgeBundles.flatMap((bundle) => separateHottestEdge(bundle, layerByBlockId))) {
      const longestEdge = findLongestEdge(edges, layerByBlockId);
      // Extend the lane by one layer, so that no block is positioned directly below its end.
      const lane = createTreeNode(
        nodeByBlockId[longestEdge.from.id],
        -1,
        stackBounds(LANE_MARGIN, layerByBlockId[block.id]),
      );
      for (const edge of edges) laneByEdge.set(edge, lane);
      lanes.push(lane);
    }
  }

  for (const block of order.toReversed()) {
    const layoutParent = layoutParents[block.id];
    const node = nodeByBlockId[block.id];
    const layer = layerByBlockId[block.id];
    node.bounds = stackBounds(getWidth(block) / 2 + BLOCK_MARGIN, layer, packChildren(node));
    for (const edges of bundleIncomingEdges(block, (edge) => getLayerSpan(edge, layerByBlockId) <= 0)) {
      const bottom = edges.reduce((maxLayer, edge) => Math.max(maxLayer, layerByBlockId[edge.from.id]), layer);
      const x = attachSubtree(node.bounds, stackBounds(LANE_MARGIN, bottom + 1), LEFT);
      const lane: TreeNode = { parent: node, x, weight: -1, bounds: null, children: [] };
      for (const edge of edges) laneByEdge.set(edge, lane);
      lanes.push(lane);
    }
    if (layoutParent?.edge) shiftRight(node.bounds, (node.x = -getArrivalOffset(layoutParent.edge)));
    if (layoutParent && layerByBlockId[layoutParent.from.id] < layer - 1)
      node.bounds = stackBounds(LANE_MARGIN, layer - 1, node.bounds);
  }
  packChildren(root);

  const xByBlockId = new Float64Array(layerByBlockId.length);
  for (const node of order.map((block) => nodeByBlockId[block.id]).concat(lanes)) node.x += node.parent?.x ?? 0;
  for (const block of order) {
    xByBlockId[block.id] = nodeByBlockId[block.id].x;
    const edge = layoutParents[block.id]?.edge;
    if (edge && getLayerSpan(edge, layerByBlockId) > 1)
      laneByEdge.set(edge, { x: xByBlockId[block.id] + getArrivalOffset(edge) });
  }
  return { xByBlockId, laneByEdge };
}

function createTreeNode(parent: TreeNode | null, weight: number, bounds: SubtreeBounds | null): TreeNode {
  const node = { parent, x: 0, weight, bounds, children: [] };
  parent?.children.push(node);
  return node;
}

/** Returns the incoming edges of `block` that satisfy `predicate`, grouped by kind. */
function bundleIncomingEdges(block: Block, predicate: (edge: Edge) => boolean): Edge[][] {
  const edges = block.predecessors.filter(predicate);
  if (edges.length === 0) return [];
  const byKind = [edges.filter((edge) => edge.kind === 'flow'), edges.filter((edge) => edge.kind !== 'flow')];
  return byKind.filter((bundle) => bundle.length > 0);
}

function findLongestEdge(edges: Edge[], layerByBlockId: Int32Array): Edge {
  return edges.reduce((a, b) => (getLayerSpan(b, layerByBlockId) > getLayerSpan(a, layerByBlockId) ? b : a));
}

/** A shared lane is routed around every block that its longest edge passes, so a much hotter edge gets its own lane. */
function separateHottestEdge(edges: Edge[], layerByBlockId: Int32Array): Edge[][] {
  const hottestEdge = edges.reduce((a, b) => (b.count > a.count ? b : a));
  const otherEdges = edges.filter((edge) => edge !== hottestEdge);
  return hottestEdge.count > 2 * findLongestEdge(edges, layerByBlockId).count ? [[hottestEdge], otherEdges] : [edges];
}

function packChildren(parent: TreeNode): SubtreeBounds | null {
  const children = parent.children as BoundedTreeNode[];
  if (children.length <= 1) return children[0]?.bounds ?? null;
  const compareByDepth = (a: BoundedTreeNode, b: BoundedTreeNode): number =>
    getBottomLayer(a.bounds) - getBottomLayer(b.bounds);
  const mainChild = children.reduce((a, b) => ((b.weight - a.weight || compareByDepth(b, a)) > 0 ? b : a));
  const otherChildren = children.filter((child) => child !== mainChild);
  const leftCount = otherChildren.length >> 1;
  // Position shorter subtrees nearer the centre, where their edges can rejoin without crossing the others.
  for (const child of otherChildren.slice(0, leftCount).reverse().sort(compareByDepth))
    child.x += attachSubtree(mainChild.bounds, child.bounds, LEFT);
  for (const child of otherChildren.slice(leftCount).sort(compareByDepth))
    child.x += attachSubtree(mainChild.bounds, child.bounds, RIGHT);
  return mainChild.bounds;
}
