import { compareCandidates, type TimedCandidate } from '../../benchmark/benchmark.ts';

/**
 * `prefixes[n]` is the build with the first `n` choices, timed in rounds and layouts that the search never saw.
 * Returns the most choices that beat the first `fixedCount` measurably and are not measurably slower than fewer.
 */
export function countConfirmedChoices(prefixes: readonly TimedCandidate[], fixedCount: number): number {
  if (prefixes.length <= fixedCount) return 0;
  const confirmedCount = prefixes.findLastIndex(
    (candidate, count) =>
      count > fixedCount &&
      compareCandidates(prefixes[fixedCount], candidate).result === 'faster' &&
      prefixes.slice(fixedCount, count).every((earlier) => compareCandidates(earlier, candidate).result !== 'slower'),
  );
  return Math.max(confirmedCount, fixedCount);
}
