import type { Instruction } from '../../../../core/ir/instruction.ts';
import { listFrequentValues, type Histogram } from '../../../../core/profile/probes.ts';
import { sumCounts } from '../../../../core/profile/profile.ts';
import type { MetadataTable } from '../../ir/metadata.ts';
import { getSiteProbes } from '../../profile/probes.ts';

export const CACHE_LINE_BYTES = 64;

/** Hardware prefetchers follow a constant stride below this, within a page. */
const MIN_CONSTANT_STRIDE_BYTES = 512;
/** Varying strides below 2 to this power count as steps through consecutively allocated objects. */
const MAX_SHORT_STRIDE_BITS = 11;
/** The fraction of a load's strides that must follow the pattern. */
const MIN_REGULAR_FRACTION = 0.5;
const MAX_LINES_PER_LOAD = 8;

/** The addresses that a load will probably read, relative to its current one. */
export interface Stream {
  /** In bytes. */
  offsets: number[];
  /** The fraction of the load's strides that follow the pattern. */
  regularFraction: number;
  description: string;
}

/** Returns the offsets that `load` will reach in about `distance` executions, if its recorded strides predict them. */
export function findStream(metadata: MetadataTable, load: Instruction, distance: number): Stream | null {
  const { stride: forward, backwardStride: backward } = getSiteProbes(metadata, load)?.histograms ?? {};
  const total = (forward?.total ?? 0) + (backward?.total ?? 0);
  const streams = [
    forward && matchStream(forward, 1, total, distance),
    backward && matchStream(backward, -1, total, distance),
  ];
  return streams.find((stream) => stream && stream.regularFraction >= MIN_REGULAR_FRACTION) ?? null;
}

function matchStream(histogram: Histogram, direction: 1 | -1, total: number, distance: number): Stream | null {
  const mostFrequent = listFrequentValues(histogram).at(0);
  const constantFraction = ((mostFrequent?.fraction ?? 0) * histogram.total) / total;
  if (mostFrequent && constantFraction >= 0.9) {
    const stride = direction * Number(mostFrequent.value);
    if (Math.abs(stride) < MIN_CONSTANT_STRIDE_BYTES || !Number.isSafeInteger(stride * distance)) return null;
    return {
      offsets: [stride * distance],
      regularFraction: constantFraction,
      description: `a stride of ${stride} bytes`,
    };
  }
  // The next address is unknown, so cover every line that an average step passes.
  const shortCounts = histogram.bitLengths.slice(1, MAX_SHORT_STRIDE_BITS + 1);
  const shortCount = sumCounts(shortCounts);
  const meanStride = Math.round(sumCounts(shortCounts.map((count, index) => count * 1.5 * 2 ** index)) / shortCount);
  if (!(meanStride >= CACHE_LINE_BYTES / 2)) return null;
  const lineCount = Math.min(MAX_LINES_PER_LOAD, Math.ceil(meanStride / CACHE_LINE_BYTES));
  return {
    offsets: Array.from(
      { length: lineCount },
      (_, line) => direction * (meanStride * distance + line * CACHE_LINE_BYTES),
    ),
    regularFraction: shortCount / total,
    description: `varying strides of about ${direction * meanStride} bytes`,
  };
}
