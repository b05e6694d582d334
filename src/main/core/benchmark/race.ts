import { orderRound } from './schedule.ts';
import { computeMedian } from './statistics.ts';

const MIN_ROUND_COUNT = 3;
const MAX_ROUND_COUNT = 12;
/** As a log ratio. A smaller gain is not worth a place in the confirmation. */
const MIN_GAIN = 0.008;
/** Bounds the estimate of one round's noise, which comes from few rounds. */
const MIN_NOISE = 0.01;
/** Margins, in standard errors, for accepting a gain in the last round and in an earlier one. */
const FINAL_MARGIN = 1.5;
const EARLY_MARGIN = 3;
/** The standard deviation of a normal distribution over its median absolute deviation. */
const DEVIATION_FACTOR = 1.4826;

export interface RaceEntry {
  /** The median over the rounds of the challenger's time over the incumbent's. */
  ratio: number;
  roundCount: number;
  /** A screening result. The best of many challengers needs a confirmation in new rounds. */
  isFaster: boolean;
}

export interface RaceCallbacks<T> {
  /** Returns the seconds of one run, or null to disqualify the challenger. */
  measure(candidate: T, round: number): Promise<number | null>;
  /** Whether there is time for `runCount` more runs. */
  hasTimeFor(runCount: number): boolean;
  onRound?(entries: ReadonlyMap<T, RaceEntry>): void;
}

/**
 * Times `challengers` against `incumbent` in interleaved rounds, and stops timing each as soon as it is clearly faster
 * or unlikely to be. The result omits those that were disqualified or had too few rounds.
 */
export async function raceCandidates<T>(
  incumbent: T,
  challengers: readonly T[],
  { measure, hasTimeFor, onRound }: RaceCallbacks<T>,
): Promise<Map<T, RaceEntry>> {
  const gainsByChallenger = new Map(challengers.map((challenger) => [challenger, [] as number[]]));
  const entries = new Map<T, RaceEntry>();
  let active = [...challengers];
  for (let round = 0; round < MAX_ROUND_COUNT && active.length > 0 && hasTimeFor(active.length + 1); round++) {
    const seconds = new Map<T, number | null>();
    for (const candidate of orderRound([incumbent, ...active], round))
      seconds.set(candidate, await measure(candidate, round));
    const incumbentSeconds = seconds.get(incumbent);
    if (!incumbentSeconds) return new Map();
    for (const challenger of active) {
      const challengerSeconds = seconds.get(challenger);
      if (challengerSeconds) gainsByChallenger.get(challenger)?.push(Math.log(incumbentSeconds / challengerSeconds));
      else for (const map of [gainsByChallenger, entries]) map.delete(challenger);
    }
    const noise = estimateNoise([...gainsByChallenger.values()]);
    active = active.filter((challenger) => {
      const gains = gainsByChallenger.get(challenger);
      if (!gains || gains.length < MIN_ROUND_COUNT) return gains !== undefined;
      const [gain, standardError] = [computeMedian(gains), noise / Math.sqrt(gains.length)];
      const isFaster = gain > Math.max(MIN_GAIN, FINAL_MARGIN * standardError);
      entries.set(challenger, { ratio: Math.exp(-gain), roundCount: gains.length, isFaster });
      return gain + standardError / 2 > MIN_GAIN && gain - EARLY_MARGIN * standardError < MIN_GAIN;
    });
    onRound?.(entries);
  }
  return entries;
}

/** Returns the standard deviation of one round's gain. Differences between rounds do not depend on the true gain. */
function estimateNoise(series: readonly (readonly number[])[]): number {
  const differences = series.flatMap((gains) =>
    gains.flatMap((gain, round) => gains.slice(0, round).map((earlierGain) => Math.abs(gain - earlierGain))),
  );
  return differences.length === 0
    ? Infinity
    : Math.max(MIN_NOISE, (computeMedian(differences) * DEVIATION_FACTOR) / Math.SQRT2);
}
