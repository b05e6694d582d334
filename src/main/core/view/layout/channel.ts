const TRACK_CLEARANCE = 8;

/** A horizontal segment shared by edges with the same source or the same destination. */
export interface TrackSegment {
  low: number;
  high: number;
  /** Positive if most of its edges point right. */
  direction: number;
  /** The track index, from the top of the channel. */
  track: number;
}

/** The gap between two layers, which contains the horizontal edge segments. */
export class Channel {
  readonly #segments = new Map<unknown, TrackSegment>();

  /** Extends the segment of `owner` to cover `from` and `to`. Returns null if the edge is vertical. */
  addCrossing(owner: unknown, from: number, to: number): TrackSegment | null {
    if (from === to) return null;
    let segment = this.#segments.get(owner);
    if (!segment) this.#segments.set(owner, (segment = { low: from, high: from, direction: 0, track: 0 }));
    segment.low = Math.min(segment.low, from, to);
    segment.high = Math.max(segment.high, from, to);
    segment.direction += Math.sign(to - from);
    return segment;
  }

  /** Assigns different tracks to overlapping segments, and returns the track count. */
  assignTracks(): number {
    const segments = [...this.#segments.values()].sort((a, b) => a.low - b.low);
    let trackCount = 0;
    for (let start = 0, end = 0; start < segments.length; start = end) {
      for (
        let high = segments[start].high;
        end < segments.length && segments[end].low < high + TRACK_CLEARANCE;
        end++
      ) {
        high = Math.max(high, segments[end].high);
      }
      trackCount = Math.max(trackCount, stackSegments(segments.slice(start, end)));
    }
    return trackCount;
  }
}

/** Segments with the same direction do not cross if the one that starts furthest in that direction is on top. */
function stackSegments(segments: TrackSegment[]): number {
  const isRightward = segments.reduce((sum, segment) => sum + Math.sign(segment.direction), 0) >= 0;
  const getStart = (segment: TrackSegment): number => (isRightward ? segment.low : -segment.high);
  const getEnd = (segment: TrackSegment): number => (isRightward ? segment.high : -segment.low);
  const openSegments: TrackSegment[] = [];
  let trackCount = 0;
  for (const segment of segments.sort((a, b) => getStart(b) - getStart(a))) {
    for (
      let above = openSegments.at(-1);
      above && getStart(above) < getEnd(segment) + TRACK_CLEARANCE;
      above = openSegments.at(-1)
    ) {
      segment.track = Math.max(segment.track, above.track + 1);
      openSegments.pop();
    }
    openSegments.push(segment);
    trackCount = Math.max(trackCount, segment.track + 1);
  }
  return trackCount;
}
