import type { TimingComparison } from '../../../shared/measurement.ts';

export const CONFIDENCE = 0.99;
/** Two copies of one executable differ in time by about this fraction, through their physical pages alone. */
const MIN_TIME_EFFECT = 0.005;
/** The fraction of the units that is trimmed from each end. */
const TRIM_FRACTION = 0.2;
/** The runs of a single layout are divided into this many units. */
const SINGLE_LAYOUT_UNIT_COUNT = 16;
/** Student's two-sided 99% quantiles for 1 to 15 degrees of freedom. The last is conservative for any more. */
const T_QUANTILES = [
  63.657, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355, 3.25, 3.169, 3.106, 3.055, 3.012, 2.977, 2.947,
];

export type Interval = [low: number, high: number];

export interface Estimate {
  median: number;
  interval: Interval;
}

/**
 * Compares two series of at least two rounds, in which round `r` ran layout `r % layoutCount` of both programs.
 * `ratio` is the ratio of the medians. The interval contains it, so `result` never contradicts the medians.
 */
export function compareSamples(
  before: readonly number[],
  after: readonly number[],
  layoutCount = 1,
  minEffect = MIN_TIME_EFFECT,
): TimingComparison {
  const ratio = computeMedian(after) / computeMedian(before);
  // The ratio within one round cancels drift in machine speed.
  const roundRatios = before.map((value, round) => after[round] / value);
  const interval = computeInterval(roundRatios, layoutCount, ratio);
  const isMeasurable = (interval[0] > 1 || interval[1] < 1) && Math.abs(ratio - 1) >= minEffect;
  const direction = ratio < 1 ? 'faster' : 'slower';
  return { result: isMeasurable ? direction : 'no measurable difference', ratio, interval, confidence: CONFIDENCE };
}

/** Returns the median of one series of `compareSamples`, with its interval. */
export function estimateMedian(values: readonly number[], layoutCount = 1): Estimate {
  const median = computeMedian(values);
  return { median, interval: computeInterval(values, layoutCount, median) };
}

export function computeMedian(values: readonly number[]): number {
  const sortedValues = Float64Array.from(values).sort();
  return (sortedValues[(sortedValues.length - 1) >> 1] + sortedValues[sortedValues.length >> 1]) / 2;
}

/**
 * Returns the Tukey-McLaughlin interval of the trimmed mean of the layouts' log medians, extended to `estimate`.
 * The layout is the statistical unit: repeating one layout reduces its noise, but not its bias.
 */
function computeInterval(values: readonly number[], layoutCount: number, estimate: number): Interval {
  const unitCount = Math.min(layoutCount > 1 ? layoutCount : SINGLE_LAYOUT_UNIT_COUNT, values.length);
  const units = Array.from({ length: unitCount }, (_, unit) =>
    computeMedian(values.filter((_value, round) => round % unitCount === unit).map(Math.log)),
  ).sort((a, b) => a - b);
  // Trimming fewer than 8 units leaves too few for the interval to reach its confidence level.
  const trimCount = unitCount < 8 ? 0 : Math.floor(unitCount * TRIM_FRACTION);
  const trimmedUnits = units.slice(trimCount, unitCount - trimCount);
  const winsorizedUnits = units.map((unit) =>
    Math.min(Math.max(unit, trimmedUnits[0]), trimmedUnits[trimmedUnits.length - 1]),
  );
  const winsorizedMean = computeMean(winsorizedUnits);
  const squareSum = winsorizedUnits.reduce((sum, unit) => sum + (unit - winsorizedMean) ** 2, 0);
  const standardError = Math.sqrt(squareSum / (trimmedUnits.length * (trimmedUnits.length - 1)));
  const margin = T_QUANTILES[Math.min(trimmedUnits.length - 1, T_QUANTILES.length) - 1] * standardError;
  const center = computeMean(trimmedUnits);
  return [Math.min(Math.exp(center - margin), estimate), Math.max(Math.exp(center + margin), estimate)];
}

function computeMean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
