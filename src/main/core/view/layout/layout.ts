import type { Box, Point } from '../../../../shared/graph.ts';
import type { Block } from '../../ir/block.ts';
import type { Edge } from '../../ir/edge.ts';
import type { Func } from '../../ir/function.ts';
import type { TrackSegment } from './channel.ts';
import { assignColumns } from './columns.ts';
import { assignLayers } from './layers.ts';
import { planRoutes, type Route } from './routes.ts';

const MARGIN = 32;
/** Padding at the top and bottom of a channel, in pixels, for captions, arrowheads and cluster borders. */
const CHANNEL_PADDING = 19;
const TRACK_PITCH = 8;
const CAPTION_OFFSET = { x: 16, y: 8 };

export type Size = Pick<Box, 'width' | 'height'>;

export interface EdgePath {
  points: Point[];
  isBackEdge: boolean;
  captionPosition: Point;
  /** -1 if the caption is left of the edge, and 1 if it is right of it. */
  captionSide: number;
}

export interface Layout extends Size {
  /** Indexed by block ID. The boxes of a layer are top-aligned. */
  boxes: Box[];
  lines: Map<Edge, EdgePath>;
}

/**
 * Computes a layered orthogonal layout in near-linear time. It does not reorder blocks to minimize crossings, so it is
 * stable under small edits. Every block must be reachable from an entry and at least 48 pixels wide.
 */
export function computeLayout(func: Func, getSize: (block: Block) => Size): Layout {
  const layers = assignLayers(func);
  const { order, layerByBlockId } = layers;
  const columns = assignColumns(layers, (block) => getSize(block).width);
  const { routes, channels } = planRoutes(layers, columns);

  const heights = new Float64Array(channels.length);
  let [left, right] = [Infinity, -Infinity];
  for (const block of order) {
    const { width, height } = getSize(block);
    heights[layerByBlockId[block.id]] = Math.max(heights[layerByBlockId[block.id]], height);
    left = Math.min(left, columns.xByBlockId[block.id] - width / 2);
    right = Math.max(right, columns.xByBlockId[block.id] + width / 2);
  }
  for (const { lane } of routes) [left, right] = [Math.min(left, lane), Math.max(right, lane)];

  let y = 0;
  const rows = channels.map((channel, layer): Row => {
    const firstTrack = y + CHANNEL_PADDING;
    const top = firstTrack + Math.max(channel.assignTracks() - 1, 0) * TRACK_PITCH + CHANNEL_PADDING;
    y = top + heights[layer];
    return { firstTrack, top };
  });

  const offsetX = MARGIN - left;
  const boxes = new Array<Box>(func.blockIdLimit);
  for (const block of order) {
    const { width, height } = getSize(block);
    boxes[block.id] = {
      x: columns.xByBlockId[block.id] + offsetX,
      y: rows[layerByBlockId[block.id]].top + height / 2,
      width,
      height,
    };
  }
  const lines = new Map<Edge, EdgePath>();
  for (const route of routes) {
    const { from, to } = route.edge;
    const startY = boxes[from.id].y + boxes[from.id].height / 2;
    lines.set(
      route.edge,
      traceRoute(route, offsetX, startY, rows[layerByBlockId[from.id] + 1], rows[layerByBlockId[to.id]]),
    );
  }
  return { width: right + offsetX + MARGIN, height: y, boxes, lines };
}

/** The y coordinates of a channel's first track and of the layer below it. */
interface Row {
  firstTrack: number;
  top: number;
}

function traceRoute(route: Route, offsetX: number, startY: number, nextRow: Row, targetRow: Row): EdgePath {
  const [port, lane, arrival] = [route.port + offsetX, route.lane + offsetX, route.arrival + offsetX];
  const points = [{ x: port, y: startY }];
  const addBend = (segment: TrackSegment | null, row: Row, from: number, to: number): void => {
    if (!segment) return;
    const y = row.firstTrack + segment.track * TRACK_PITCH;
    points.push({ x: from, y }, { x: to, y });
  };
  addBend(route.firstSegment, nextRow, port, lane);
  addBend(route.lastSegment, targetRow, lane, arrival);
  points.push({ x: arrival, y: targetRow.top });

  const isBackEdge = targetRow.top < startY;
  const captionOffsetX = route.captionSide * CAPTION_OFFSET.x;
  const captionPosition = route.isFanOut
    ? { x: lane + captionOffsetX, y: isBackEdge ? startY : nextRow.top - CAPTION_OFFSET.y - 2 }
    : { x: port + captionOffsetX, y: startY + CAPTION_OFFSET.y };
  return { points, isBackEdge, captionPosition, captionSide: route.captionSide };
}
