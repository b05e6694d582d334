import type { Core } from 'cytoscape';
import type { Box, GraphNode, GraphView, Point } from '../../../shared/graph.ts';
import { resolveColorToken } from './stylesheet.ts';

const MARGIN_PX = 20;
const BORDER_HIT_TOLERANCE_PX = 10;
const MAX_FIT_ZOOM = 1.15;
/** Minimum zoom level at which labels are legible. */
const READABLE_ZOOM = 0.85;
const MAX_IMAGE_SIZE = { side: 16_000, area: 64e6 };

/** Steps exceed the maximum hotness of 1. `changed` ranks low: it may only mean an added or removed neighbour. */
const STATUS_PRIORITY = { same: 0, changed: 2, added: 4, removed: 4 };

export interface ViewportState {
  zoom: number;
  center: Point;
}

function computeFitZoom(cy: Core, { width, height }: GraphView): number {
  return Math.min((cy.width() - 2 * MARGIN_PX) / width, (cy.height() - 2 * MARGIN_PX) / height, MAX_FIT_ZOOM);
}

/** Centres on `point`, clamping the pan so that no empty space shows beside the graph. */
export function centerOn(cy: Core, view: GraphView, point: Point, zoom: number): void {
  const computePan = (viewportSize: number, extent: number, coordinate: number): number => {
    const freeSpace = viewportSize - extent * zoom;
    return freeSpace >= 2 * MARGIN_PX
      ? freeSpace / 2
      : Math.max(freeSpace - MARGIN_PX, Math.min(viewportSize / 2 - coordinate * zoom, MARGIN_PX));
  };
  cy.viewport({
    zoom,
    pan: { x: computePan(cy.width(), view.width, point.x), y: computePan(cy.height(), view.height, point.y) },
  });
}

/** Restores the centre of `previousBox` after a resize. Cytoscape would preserve the top-left corner. */
export function restoreCenter(cy: Core, view: GraphView, previousBox: Box): void {
  if (!isCentered(cy, previousBox)) centerOn(cy, view, previousBox, cy.zoom());
}

export function applyViewportState(cy: Core, { zoom, center }: ViewportState): void {
  if (zoom === cy.zoom() && isCentered(cy, center)) return;
  cy.viewport({ zoom, pan: { x: cy.width() / 2 - center.x * zoom, y: cy.height() / 2 - center.y * zoom } });
}

/** Returns true if the point is within one pixel of the viewport's centre. */
function isCentered(cy: Core, { x, y }: Point): boolean {
  const center = getVisibleBox(cy);
  return Math.hypot(x - center.x, y - center.y) * cy.zoom() < 1;
}

export function fitGraph(cy: Core, view: GraphView): void {
  centerOn(cy, view, { x: 0, y: 0 }, computeFitZoom(cy, view));
}

/** Returns the hottest changed node, or the hottest node if none changed. */
export function findFocusNode(nodes: readonly GraphNode[]): GraphNode | undefined {
  const getPriority = ({ status, hotness }: GraphNode): number => STATUS_PRIORITY[status ?? 'same'] + (hotness ?? 0);
  return nodes.reduce((a, b) => (getPriority(b) > getPriority(a) ? b : a), nodes[0]);
}

/** Shows the whole graph if it fits at `READABLE_ZOOM`, and otherwise centres on `focusNode`. */
export function showFocusNode(cy: Core, view: GraphView, focusNode = findFocusNode(view.nodes)): void {
  if (focusNode) centerOn(cy, view, focusNode, Math.max(computeFitZoom(cy, view), READABLE_ZOOM));
}

function isVisible(cy: Core, { x, y }: Point): boolean {
  const visibleBox = getVisibleBox(cy);
  const margin = MARGIN_PX / cy.zoom();
  return (
    Math.abs(x - visibleBox.x) <= visibleBox.width / 2 - margin &&
    Math.abs(y - visibleBox.y) <= visibleBox.height / 2 - margin
  );
}

export function isOnBorder(cy: Core, { x, y, width, height }: Box, point: Point): boolean {
  const inset = Math.min(width / 2 - Math.abs(point.x - x), height / 2 - Math.abs(point.y - y));
  return inset * cy.zoom() < BORDER_HIT_TOLERANCE_PX;
}

export function scrollIntoView(cy: Core, view: GraphView, node: Point): void {
  if (!isVisible(cy, node)) centerOn(cy, view, node, cy.zoom());
}

/** Returns the visible area in graph coordinates. */
export function getVisibleBox(cy: Core): Box {
  const { x1, y1, w, h } = cy.extent();
  return { x: x1 + w / 2, y: y1 + h / 2, width: w, height: h };
}

export function containsGraph({ x, y, width, height }: Box, view: GraphView): boolean {
  return Math.max(x, view.width - x) <= width / 2 && Math.max(y, view.height - y) <= height / 2;
}

/** Returns the member of `nodes` that is nearest to the viewport's centre. */
export function findCentralNode(cy: Core, nodes: GraphNode[]): GraphNode | undefined {
  const center = getVisibleBox(cy);
  const getDistance = ({ x, y }: Point): number => Math.hypot(x - center.x, y - center.y);
  return nodes.reduce((a, b) => (getDistance(b) < getDistance(a) ? b : a), nodes[0]);
}

/** Keeps one node's screen position across a relayout: `selected` if it is visible, else the most central node. */
export function preserveAnchorPosition(cy: Core, previous: GraphView, view: GraphView, selected?: GraphNode): void {
  const nodesById = new Map(view.nodes.map((node) => [node.id, node]));
  const commonNodes = previous.nodes.filter(({ id }) => nodesById.has(id));
  const before =
    commonNodes.find((node) => node.id === selected?.id && isVisible(cy, node)) ?? findCentralNode(cy, commonNodes);
  const after = before && nodesById.get(before.id);
  if (!after) return showFocusNode(cy, view);
  const [pan, oldZoom] = [cy.pan(), cy.zoom()];
  const isDetailed = ({ nodes }: GraphView): boolean => nodes.some(({ lines }) => lines);
  const zoom = isDetailed(view) === isDetailed(previous) ? oldZoom : READABLE_ZOOM;
  const computeAnchoredPan = (axis: keyof Point): number => pan[axis] + before[axis] * oldZoom - after[axis] * zoom;
  cy.viewport({ zoom, pan: { x: computeAnchoredPan('x'), y: computeAnchoredPan('y') } });
  if (zoom !== oldZoom) centerOn(cy, view, after, zoom);
}

/** Returns a Base64-encoded PNG of the whole graph at scale 2, or less if that would exceed `MAX_IMAGE_SIZE`. */
export function renderPng(cy: Core, { width, height }: GraphView): string {
  const scale = Math.min(
    2,
    MAX_IMAGE_SIZE.side / Math.max(width, height),
    Math.sqrt(MAX_IMAGE_SIZE.area / (width * height)),
  );
  return cy.png({ full: true, scale, bg: resolveColorToken('surface'), output: 'base64' });
}

export function zoomBy(cy: Core, factor: number): void {
  cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
}
