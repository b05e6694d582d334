import { compareSamples } from './statistics.ts';

export const MIN_ROUND_COUNT = 10;
const MAX_ROUND_COUNT = 1024;
/** Interval widths, as log ratios, at which timing stops: at any time, and after half of the time budget. */
const TARGET_INTERVAL_WIDTH = 0.02;
const MAX_INTERVAL_WIDTH = 0.04;

/**
 * Returns `candidates` in the order of `round`. Two consecutive rounds mirror each other, which cancels linear drift.
 * The Thue-Morse sequence decides which of the two is reversed, so that periodic noise favors no candidate.
 */
export function orderRound<T>(candidates: readonly T[], round: number): T[] {
  const offset = (round >> 1) % candidates.length;
  const rotatedCandidates = [...candidates.slice(offset), ...candidates.slice(0, offset)];
  return round.toString(2).replaceAll('0', '').length % 2 === 0 ? rotatedCandidates : rotatedCandidates.reverse();
}

/**
 * Whether more rounds are unnecessary after `elapsedFraction` of the time budget, for every pair of `series`.
 * Each test for convergence is a chance of a false positive, so it is made only when the round count has doubled,
 * and an effect ends the benchmark early only if it exceeds the full width of its interval.
 */
export function hasConverged(
  series: readonly (readonly number[])[],
  layoutCount: number,
  elapsedFraction: number,
): boolean {
  const roundCount = series[0].length;
  if (roundCount >= MAX_ROUND_COUNT) return true;
  const firstTestRound = Math.ceil(MIN_ROUND_COUNT / layoutCount) * layoutCount;
  if (roundCount < firstTestRound || !Number.isInteger(Math.log2(roundCount / firstTestRound))) return false;
  const maxWidth = elapsedFraction < 0.5 ? TARGET_INTERVAL_WIDTH : MAX_INTERVAL_WIDTH;
  return series.every((after, index) =>
    series.slice(0, index).every((before) => {
      const [low, high] = compareSamples(before, after, layoutCount).interval.map(Math.log);
      return high - low <= Math.max(maxWidth, low, -high);
    }),
  );
}
