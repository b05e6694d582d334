import type { Block } from '../../ir/block.ts';
import type { Edge } from '../../ir/edge.ts';
import { Channel, type TrackSegment } from './channel.ts';
import { getArrivalOffset, type Columns } from './columns.ts';
import type { Layers } from './layers.ts';
import { GRID } from './subtree-bounds.ts';

/** Not a multiple of `GRID`, so that an outgoing edge never overlaps an incoming edge of the block below. */
const PORT_OFFSET = 1.5 * GRID;

/** An edge starts at x = `port`, moves to `lane` in the channel below, and to `arrival` in the one above its target. */
export interface Route {
  edge: Edge;
  port: number;
  lane: number;
  arrival: number;
  firstSegment: TrackSegment | null;
  lastSegment: TrackSegment | null;
  /** The side of the edge on which the caption is drawn: -1 for left, 1 for right. */
  captionSide: number;
  /** Whether the source block has more than two successors, which then share a horizontal segment. */
  isFanOut: boolean;
}

/** Channel k lies above layer k. */
export function planRoutes(layers: Layers, columns: Columns): { routes: Route[]; channels: Channel[] } {
  const { order, layerByBlockId } = layers;
  const channels = Array.from({ length: layers.layerCount + 1 }, () => new Channel());
  const routes: Route[] = [];
  for (const block of order) {
    for (const route of createOutgoingRoutes(block, columns)) {
      const { edge, port, lane, arrival } = route;
      const destination = edge.to.id * 2 + (edge.kind === 'flow' ? 0 : 1);
      const source = -1 - (block.id * 2 + (lane < port ? 0 : 1));
      const owner = route.isFanOut ? source : (columns.laneByEdge.get(edge) ?? destination);
      route.firstSegment = channels[layerByBlockId[block.id] + 1].addCrossing(owner, port, lane);
      route.lastSegment = channels[layerByBlockId[edge.to.id]].addCrossing(destination, lane, arrival);
      routes.push(route);
    }
  }
  return { routes, channels };
}

function createOutgoingRoutes(block: Block, { xByBlockId, laneByEdge }: Columns): Route[] {
  const x = xByBlockId[block.id];
  const routes = block.successors.map((edge): Route => {
    const arrival = xByBlockId[edge.to.id] + getArrivalOffset(edge);
    const lane = laneByEdge.get(edge)?.x ?? arrival;
    const port = choosePort(lane, x);
    const isFanOut = block.successors.length > 2;
    return { edge, port, lane, arrival, firstSegment: null, lastSegment: null, captionSide: 1, isFanOut };
  });
  if (routes.length === 2) {
    const [left, right] = routes[0].lane <= routes[1].lane ? routes : routes.toReversed();
    if (left.lane > x) left.port = x - PORT_OFFSET;
    if (right.lane < x) right.port = x + PORT_OFFSET;
    left.captionSide = -1;
  }
  return routes;
}

/** Returns `lane` if it is below the block centred at `x`, which avoids a bend. */
function choosePort(lane: number, x: number): number {
  return Math.abs(lane - x) <= 2 * GRID ? lane : x + Math.sign(lane - x) * PORT_OFFSET;
}
