/** A contour segment that ends at layer `bottom`. The extent of `next` is greater by `step`. */
interface ContourSegment {
  bottom: number;
  step: number;
  next: ContourSegment | null;
}

/** One side of a subtree's bounds, from top to bottom, as distances from its axis. */
interface Contour {
  first: ContourSegment;
  firstExtent: number;
  last: ContourSegment;
  lastExtent: number;
}

/** The left and right contours of a subtree that spans consecutive layers. */
export type SubtreeBounds = [Contour, Contour];

export const LEFT = 0;
export const RIGHT = 1;
export type Side = typeof LEFT | typeof RIGHT;

/** Every axis is at a multiple of this many pixels, which reserves the coordinates in between for ports. */
export const GRID = 8;

export function getBottomLayer(bounds: SubtreeBounds): number {
  return bounds[LEFT].last.bottom;
}

/** Returns the bounds of a rectangle that ends at layer `bottom`, stacked on `below` if set. Consumes `below`. */
export function stackBounds(extent: number, bottom: number, below: SubtreeBounds | null = null): SubtreeBounds {
  const createContour = (rest?: Contour): Contour => {
    const first = { bottom, step: rest ? rest.firstExtent - extent : 0, next: rest?.first ?? null };
    return { first, firstExtent: extent, last: rest?.last ?? first, lastExtent: rest?.lastExtent ?? extent };
  };
  return [createContour(below?.[LEFT]), createContour(below?.[RIGHT])];
}

export function shiftRight(bounds: SubtreeBounds, distance: number): void {
  offsetContour(bounds[RIGHT], distance);
  offsetContour(bounds[LEFT], -distance);
}

/**
 * Packs `other`, which starts at the same layer, against `side` of `bounds`, and returns the offset of its axis.
 * Only contour segments that become hidden are visited, so packing a whole tree takes linear time.
 */
export function attachSubtree(bounds: SubtreeBounds, other: SubtreeBounds, side: Side): number {
  const opposite = side === LEFT ? RIGHT : LEFT;
  const distance = Math.ceil(computeClearance(bounds[side], other[opposite]) / GRID) * GRID;
  offsetContour(other[side], distance);
  offsetContour(other[opposite], -distance);
  bounds[side] = mergeContours(other[side], bounds[side]);
  bounds[opposite] = mergeContours(bounds[opposite], other[opposite]);
  return side === LEFT ? -distance : distance;
}

function offsetContour(contour: Contour, distance: number): void {
  contour.firstExtent += distance;
  contour.lastExtent += distance;
}

function computeClearance(contour: Contour, other: Contour): number {
  let minDistance = 0;
  let extent = contour.firstExtent + other.firstExtent;
  for (let a: ContourSegment | null = contour.first, b: ContourSegment | null = other.first; a && b;) {
    minDistance = Math.max(minDistance, extent);
    const bottom = Math.min(a.bottom, b.bottom);
    if (a.bottom === bottom) {
      extent += a.step;
      a = a.next;
    }
    if (b.bottom === bottom) {
      extent += b.step;
      b = b.next;
    }
  }
  return minDistance;
}

/** Extends `front` with the segments of `back` that lie below it. */
function mergeContours(front: Contour, back: Contour): Contour {
  let extent = back.firstExtent;
  let visibleSegment: ContourSegment | null = back.first;
  for (; visibleSegment && visibleSegment.bottom <= front.last.bottom; visibleSegment = visibleSegment.next)
    extent += visibleSegment.step;
  if (!visibleSegment) return front;
  front.last.next = visibleSegment;
  front.last.step = extent - front.lastExtent;
  front.last = back.last;
  front.lastExtent = back.lastExtent;
  return front;
}
