import type { ElementDefinition } from 'cytoscape';
import { DIFF_COLORS, getEdgeWidth } from '../../../shared/graph-style.ts';
import type {
  Box,
  DiffAttributes,
  GraphEdge,
  GraphNode,
  GraphCluster,
  GraphView,
  Point,
} from '../../../shared/graph.ts';

const CAPTION_SIZE = { width: 80, height: 16 };

/** Labels are arbitrary input, so each element kind has an ID prefix to prevent collisions. */
export const toNodeElementId = (id: string): string => `node ${id}`;
export const toEdgeElementId = (id: string): string => `edge ${id}`;

/** Returns a node's fill and text colours. */
export type NodeColorFunction = (node: GraphNode) => { fill: string; textColor: string };

/** Elements that are added together. A clickable element has `node`, `edge` or `cluster` in its data. */
export interface ElementChunk {
  /** Bounding boxes for visibility tests. */
  boxes: Box[];
  /** Call at most once. For an edge, also returns the endpoint nodes that have not been created yet. */
  createElements(): ElementDefinition[];
}

/** Splits `view` into small chunks, with clusters and nodes before edges. */
export function createElementChunks(view: GraphView, getNodeColors: NodeColorFunction): ElementChunk[] {
  const nodes = new Map(view.nodes.map((node) => [node.id, node]));
  const pendingNodes = new Map(nodes);
  const takeNodeElement = (id: string): ElementDefinition[] => {
    const node = pendingNodes.get(id);
    pendingNodes.delete(id);
    return node ? [createNodeElement(node, getNodeColors)] : [];
  };
  return [
    ...view.clusters.map((cluster, index) => ({
      boxes: [cluster],
      createElements: () => [createClusterElement(cluster, index)],
    })),
    ...view.nodes.map((node) => ({ boxes: [node], createElements: () => takeNodeElement(node.id) })),
    ...view.edges.map((edge) => ({
      boxes: edge.points.slice(1).map((point, index) => getBoundingBox(edge.points[index], point)),
      createElements: () => [
        ...takeNodeElement(edge.from),
        ...takeNodeElement(edge.to),
        ...createEdgeElements(edge, nodes),
      ],
    })),
    ...view.edges
      .filter(({ caption }) => caption)
      .map((edge) => ({
        boxes: [{ ...edge.captionPosition, ...CAPTION_SIZE }],
        createElements: () => [createCaptionElement(edge)],
      })),
  ];
}

function getBoundingBox(a: Point, b: Point): Box {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

function createClusterElement(cluster: GraphCluster, index: number): ElementDefinition {
  const { x, y, width, height, kind } = cluster;
  return {
    data: { id: `cluster ${index}`, cluster, width, height },
    position: { x, y },
    classes: `cluster ${kind}`,
  };
}

function createNodeElement(node: GraphNode, getNodeColors: NodeColorFunction): ElementDefinition {
  const { id, x, y, width, height, lines } = node;
  const label = [node.label, ...(node.summary ?? []), node.caption, ...(lines ?? [])].filter(Boolean).join('\n');
  return {
    data: {
      id: toNodeElementId(id),
      node,
      width,
      height,
      label,
      ...getNodeColors(node),
      ...getDiffMark(node),
    },
    position: { x, y },
    classes: [
      'box',
      node.kind === 'block' ? 'block' : 'group',
      node.status ?? 'plain',
      lines ? 'detailed' : 'brief',
      ...getFadeClasses(node),
    ],
  };
}

function getFadeClasses(...nodes: (GraphNode | undefined)[]): string[] {
  return nodes.some((node) => node?.offPath) ? ['faded'] : [];
}

function getDiffMark({ status }: DiffAttributes): { mark?: string } {
  return status && status !== 'same' ? { mark: DIFF_COLORS[status] } : {};
}

function createEdgeElements(edge: GraphEdge, nodes: Map<string, GraphNode>): ElementDefinition[] {
  const [start, end] = [edge.points[0], edge.points[edge.points.length - 1]];
  // Cytoscape ignores segment routing for self-loops, so a self-loop starts at an invisible anchor node.
  const anchor =
    edge.from === edge.to ? { data: { id: `anchor ${edge.id}` }, position: start, classes: 'anchor' } : null;
  const line: ElementDefinition = {
    data: {
      id: toEdgeElementId(edge.id),
      edge,
      source: anchor?.data.id ?? toNodeElementId(edge.from),
      target: toNodeElementId(edge.to),
      width: getEdgeWidth(edge.hotness),
      start: formatOffset(start, anchor ? start : nodes.get(edge.from)),
      end: formatOffset(end, nodes.get(edge.to)),
      ...computeSegments(edge.points),
      ...getDiffMark(edge),
    },
    classes: [
      edge.kind,
      edge.count === 0 ? 'untaken' : 'taken',
      edge.status ?? 'plain',
      ...getFadeClasses(nodes.get(edge.from), nodes.get(edge.to)),
    ],
  };
  return anchor ? [anchor, line] : [line];
}

function createCaptionElement(edge: GraphEdge): ElementDefinition {
  const { id, caption, captionPosition } = edge;
  return {
    data: { id: `caption ${id}`, label: caption, ...getDiffMark(edge) },
    position: { ...captionPosition },
    classes: 'caption',
  };
}

function formatOffset(point: Point, center: Point = point): string {
  return `${point.x - center.x}px ${point.y - center.y}px`;
}

/** Converts `points` to Cytoscape segments: a fraction along the line between the endpoints and a distance from it. */
function computeSegments(points: Point[]): { weights?: number[]; distances?: number[] } {
  if (points.length <= 2) return {};
  const [start, end] = [points[0], points[points.length - 1]];
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const length = Math.hypot(dx, dy);
  const bendOffsets = points.slice(1, -1).map(({ x, y }) => ({ x: x - start.x, y: y - start.y }));
  return {
    weights: bendOffsets.map(({ x, y }) => (x * dx + y * dy) / length ** 2),
    distances: bendOffsets.map(({ x, y }) => (y * dx - x * dy) / length),
  };
}
