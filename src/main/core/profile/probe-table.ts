import { MAX_EXACT_VALUE, type Histogram, type MissCounts } from './probes.ts';

/* The layout, in 64-bit words, of the file that the probe runtime updates. Each probe owns one range of it. */

export const BIT_LENGTH_COUNT = 65;
/** How many values above `MAX_EXACT_VALUE`, or negative, a histogram tracks at a time. */
export const TRACKED_VALUE_COUNT = 8;

/** Hits, then misses. */
export const MISS_COUNTS_WORDS = 2;
/** The exact counts, the bit lengths of the other values, the tracked values with their counts, and a lock. */
export const HISTOGRAM_WORDS = MAX_EXACT_VALUE + 1 + BIT_LENGTH_COUNT + 2 * TRACKED_VALUE_COUNT + 1;

/** A tracked value below this fraction is usually just the last one observed. */
const MIN_TRACKED_FRACTION = 0.01;

/** Returns null if the probe at `offset` recorded nothing. */
export function readMissCounts(table: BigInt64Array, offset: number): MissCounts | null {
  const [hits, misses] = Array.from(table.subarray(offset, offset + MISS_COUNTS_WORDS), Number);
  return hits + misses > 0 ? { total: hits + misses, misses } : null;
}

/** Returns null if the probe at `offset` recorded nothing. */
export function readHistogram(table: BigInt64Array, offset: number): Histogram | null {
  const bitLengthsOffset = offset + MAX_EXACT_VALUE + 1;
  const trackedOffset = bitLengthsOffset + BIT_LENGTH_COUNT;
  const bitLengths = Array.from(table.subarray(bitLengthsOffset, trackedOffset), Number);
  const values: Record<string, number> = {};
  table.subarray(offset, bitLengthsOffset).forEach((count, value) => {
    if (count > 0n) values[value] = Number(count);
    bitLengths[32 - Math.clz32(value)] += Number(count);
  });
  const total = bitLengths.reduce((a, b) => a + b, 0);
  if (total === 0) return null;
  for (let index = trackedOffset; index < trackedOffset + 2 * TRACKED_VALUE_COUNT; index += 2) {
    const count = Number(table[index + 1]);
    if (count >= total * MIN_TRACKED_FRACTION) values[String(table[index])] = count;
  }
  return { total, values, bitLengths: bitLengths.slice(0, bitLengths.findLastIndex((count) => count > 0) + 1) };
}
