/* What Hotbench's own instrumentation records. Long runs are sampled, so use the counts only as fractions of `total`. */

/** A histogram lists every observed value from 0 to this limit. */
export const MAX_EXACT_VALUE = 64;

export interface Histogram {
  readonly total: number;
  /** Counts by signed decimal value. Outside 0 to `MAX_EXACT_VALUE`, lower bounds for the most frequent values only. */
  readonly values: Readonly<Record<string, number>>;
  /** Element k counts the values whose magnitude has k significant bits: 0, 1, 2 to 3, 4 to 7, and so on. */
  readonly bitLengths: readonly number[];
}

export interface MissCounts {
  readonly total: number;
  readonly misses: number;
}

/**
 * `argumentN` is a call's integer argument N, from 0, and `result` is a library call's. `operandN` is a parameter, or
 * the source of a loop's bound or factor. `trips` counts the executions of a loop's header per entry. The distance in
 * bytes between a load's consecutive addresses goes to `stride`, or its magnitude to `backwardStride` if it is negative.
 */
export type HistogramKind =
  `argument${number}` | `operand${number}` | 'result' | 'divisor' | 'trips' | 'stride' | 'backwardStride';

/** Both are simulated: a history predictor for a branch or select, and a 1 MiB cache for a load. */
export type MissKind = 'mispredictions' | 'cacheMisses';

/** The probe results of one instruction. */
export interface SiteProbes {
  readonly histograms: Readonly<Partial<Record<HistogramKind, Histogram>>>;
  readonly misses: Readonly<Partial<Record<MissKind, MissCounts>>>;
}

export interface FrequentValue {
  value: bigint;
  fraction: number;
}

/** Returns the listed values of `histogram`, most frequent first. */
export function listFrequentValues({ total, values }: Histogram): FrequentValue[] {
  return Object.entries(values)
    .map(([text, count]) => ({ value: BigInt(text), fraction: count / total }))
    .sort((a, b) => b.fraction - a.fraction || Number(a.value - b.value));
}

/**
 * Returns the fraction of values from 0 to `limit`. Above `MAX_EXACT_VALUE` it rounds `limit` down to one less than a
 * power of two, and counts negative values by their magnitude.
 */
export function getFractionAtMost({ total, values, bitLengths }: Histogram, limit: number): number {
  let exactCount = 0;
  for (let value = 0; value <= Math.min(limit, MAX_EXACT_VALUE); value++) exactCount += values[value] ?? 0;
  if (limit <= MAX_EXACT_VALUE) return exactCount / total;
  const bucketCount = bitLengths.slice(0, Math.floor(Math.log2(limit + 1)) + 1).reduce((a, b) => a + b, 0);
  return Math.max(exactCount, bucketCount) / total;
}

/** Returns the weighted sum of `previous` and `added`. `weight` applies to `added`. */
export function addSiteProbes(previous: SiteProbes | undefined, added: SiteProbes, weight: number): SiteProbes {
  const add = (a: number | undefined, b: number | undefined): number => (a ?? 0) + (b ?? 0) * weight;
  const histograms = { ...previous?.histograms };
  for (const [kind, { total, values, bitLengths }] of listEntries(added.histograms)) {
    const sum = histograms[kind];
    const bucketCount = Math.max(bitLengths.length, sum?.bitLengths.length ?? 0);
    histograms[kind] = {
      total: add(sum?.total, total),
      values: Object.fromEntries(
        Object.keys({ ...sum?.values, ...values }).map((value) => [value, add(sum?.values[value], values[value])]),
      ),
      bitLengths: Array.from({ length: bucketCount }, (_, index) => add(sum?.bitLengths[index], bitLengths[index])),
    };
  }
  const misses = { ...previous?.misses };
  for (const [kind, counts] of listEntries(added.misses))
    misses[kind] = { total: add(misses[kind]?.total, counts.total), misses: add(misses[kind]?.misses, counts.misses) };
  return { histograms, misses };
}

export function listEntries<Kind extends string, Data>(table: Partial<Record<Kind, Data>>): [Kind, Data][] {
  return Object.entries(table) as [Kind, Data][];
}
