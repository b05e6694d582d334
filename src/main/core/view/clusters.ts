import type { Box, GraphNode, GraphCluster } from '../../../shared/graph.ts';
import { assertDefined } from '../errors.ts';
import { findPartitionPoint } from '../partition-point.ts';
import type { StructureName } from './structure-names.ts';
import type { Structure } from './structures.ts';

/** Indexed by the depth of nested clusters. The largest padding does not overlap an adjacent cluster. */
const PADDINGS = [4, 7, 10, 13];

interface Bounds {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** A layer's nodes from left to right. */
interface Row {
  top: number;
  bottom: number;
  nodes: GraphNode[];
}

/** Outlines every loop of `structures`, and each region whose bounding box intersects no other node. */
export function createClusters(
  structures: Structure[],
  names: Map<string, StructureName>,
  nodes: GraphNode[],
  nodeIndex: Int32Array,
): GraphCluster[] {
  const rows = groupIntoRows(nodes);
  const levels = new Map<GraphNode, number>();
  const clusters: GraphCluster[] = [];
  for (const { id, kind, blocks } of structures.toReversed()) {
    const owners = blocks.map((block) => nodes[nodeIndex[block.id]]);
    const containedNodes = findContainedNodes(owners);
    // A collapsed node with blocks both inside and outside a loop is drawn inside the loop.
    const memberNodes = kind === 'loop' ? new Set(owners) : containedNodes;
    const isSelfLoop = kind === 'loop' && owners[0].kind === 'block';
    if ((memberNodes.size < 2 && !isSelfLoop) || !containedNodes.has(owners[0])) continue;
    let level = 0;
    for (const node of memberNodes) level = Math.max(level, levels.get(node) ?? 0);
    // Reserve the larger paddings for loops, which are more informative than regions.
    if (kind === 'region' && level >= PADDINGS.length / 2) continue;
    const padding = PADDINGS[Math.min(level, PADDINGS.length - 1)];
    const bounds = computeBounds(memberNodes, padding);
    const isInterrupted = hasOverlappingNode(bounds, rows, memberNodes);
    if (isInterrupted && kind === 'region') continue;
    for (const node of memberNodes) levels.set(node, level + 1);
    const { name, figures } = assertDefined(names.get(id), 'name of a loop or region');
    const label = [name, ...figures].join(' · ');
    for (const { left, right, top, bottom } of isInterrupted ? splitBounds(memberNodes, rows, padding) : [bounds]) {
      const box = { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
      clusters.push({ id, kind, label, ...box });
    }
  }
  return clusters.reverse();
}

/** Covers `memberNodes` with rectangles that contain no other node, by extending those of one row to the next. */
function splitBounds(memberNodes: Set<GraphNode>, rows: Row[], padding: number): Bounds[] {
  const parts: Bounds[] = [];
  let openParts: Bounds[] = [];
  for (const row of groupIntoRows([...memberNodes])) {
    const rowParts: Bounds[] = [];
    for (const node of row.nodes) {
      const bounds = computeBounds([node], padding);
      // Only the added area is tested against `rows`, which keeps the time linear in the height of a part.
      const canExtend = (part: Bounds): boolean => {
        const union = uniteBounds(part, bounds);
        const isWider = union.left < part.left || union.right > part.right;
        return !hasOverlappingNode(
          isWider ? union : { ...union, top: Math.min(part.bottom, bounds.top) },
          rows,
          memberNodes,
        );
      };
      const partAbove = openParts[findPartitionPoint(openParts, ({ right }) => right >= bounds.left)];
      const part = [rowParts.at(-1), partAbove].find((candidate) => candidate && canExtend(candidate));
      if (part) Object.assign(part, uniteBounds(part, bounds));
      else parts.push(bounds);
      if (rowParts.at(-1) !== (part ?? bounds)) rowParts.push(part ?? bounds);
    }
    openParts = rowParts;
  }
  return parts;
}

function uniteBounds(a: Bounds, b: Bounds): Bounds {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return { left, top, right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom) };
}

/** `owners` has one element per block. Returns the nodes whose blocks are all represented in it. */
function findContainedNodes(owners: GraphNode[]): Set<GraphNode> {
  const blockCounts = new Map<GraphNode, number>();
  for (const node of owners) blockCounts.set(node, (blockCounts.get(node) ?? 0) + 1);
  return new Set(owners.filter((node) => blockCounts.get(node) === node.blocks.length));
}

function computeBounds(boxes: Iterable<Box>, padding: number): Bounds {
  const bounds = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { x, y, width, height } of boxes) {
    bounds.left = Math.min(bounds.left, x - width / 2 - padding);
    bounds.right = Math.max(bounds.right, x + width / 2 + padding);
    bounds.top = Math.min(bounds.top, y - height / 2 - padding);
    bounds.bottom = Math.max(bounds.bottom, y + height / 2 + padding);
  }
  return bounds;
}

function groupIntoRows(nodes: GraphNode[]): Row[] {
  const getTop = (node: GraphNode): number => node.y - node.height / 2;
  const rows: Row[] = [];
  for (const node of nodes.toSorted((a, b) => getTop(a) - getTop(b) || a.x - b.x)) {
    const top = getTop(node);
    if (rows.at(-1)?.top !== top) rows.push({ top, bottom: top, nodes: [] });
    const row = rows[rows.length - 1];
    row.nodes.push(node);
    row.bottom = Math.max(row.bottom, top + node.height);
  }
  return rows;
}

function hasOverlappingNode(bounds: Bounds, rows: Row[], memberNodes: Set<GraphNode>): boolean {
  for (
    let rowIndex = findPartitionPoint(rows, (row) => row.bottom >= bounds.top);
    rows[rowIndex]?.top <= bounds.bottom;
    rowIndex++
  ) {
    const { nodes } = rows[rowIndex];
    let column = findPartitionPoint(nodes, (node) => node.x + node.width / 2 >= bounds.left);
    for (; column < nodes.length && nodes[column].x - nodes[column].width / 2 <= bounds.right; column++) {
      if (!memberNodes.has(nodes[column])) return true;
    }
  }
  return false;
}
