import { describe, expect, it } from 'vitest';
import { hasConverged, orderRound } from '../../../../src/main/core/benchmark/schedule.ts';
import { compareSamples, computeMedian, estimateMedian } from '../../../../src/main/core/benchmark/statistics.ts';

const TRIAL_COUNT = 400;

/**
 * Simulates benchmarks of at most `maxRoundCount` rounds with early stopping, on a machine with 20% drift in speed, 3%
 * jitter and a stall in 10% of runs. Each layout of each program has its own bias.
 */
function simulateTrials(ratio: number, layoutCount: number, maxRoundCount: number, getBias: (x: number) => number) {
  let seed = 1;
  const nextRandom = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: TRIAL_COUNT }, () => {
    const biases = [1, ratio].map((time) => Array.from({ length: layoutCount }, () => time * getBias(nextRandom())));
    const series: number[][] = [[], []];
    for (let round = 0; round < maxRoundCount && !hasConverged(series, layoutCount, round / maxRoundCount); round++) {
      const drift = 1 + Math.sin(round / 9) / 5;
      for (const side of [0, 1]) {
        const noise = (1 + 0.03 * nextRandom()) * (nextRandom() < 0.1 ? 1 + 2 * nextRandom() : 1);
        series[side].push(biases[side][round % layoutCount] * drift * noise);
      }
    }
    return compareSamples(series[0], series[1], layoutCount);
  });
}

const getFraction = <T>(trials: T[], predicate: (trial: T) => boolean) => trials.filter(predicate).length / TRIAL_COUNT;
const getUniformBias = (x: number) => 1 + 0.04 * x;
const getBimodalBias = (x: number) => (x < 0.25 ? 1.7 : 1);

describe('compareSamples', () => {
  it("returns Student's interval over the layouts, however often each ran", () => {
    const after = Array.from({ length: 400 }, (_, round) => Math.exp([0.1, 0.2, 0.3, 0.4][round % 4]));
    const { interval, result } = compareSamples(Array(400).fill(1), after, 4);
    expect(interval.map(Math.log)).toEqual([expect.closeTo(-0.127, 3), expect.closeTo(0.627, 3)]);
    expect(result).toBe('no measurable difference');
  });

  it('returns the ratio of the medians for a bimodal program', () => {
    const after = Array.from({ length: 160 }, (_, round) => ((round % 5) % 2 === 1 ? 20 : 200));
    expect(compareSamples(Array(160).fill(50), after, 16)).toMatchObject({ ratio: 4, result: 'slower' });
  });

  it('does not report faster if the median is slower, even if most rounds are faster', () => {
    const before = Array.from({ length: 48 }, (_, round) => [10, 20, 30][round % 3]);
    const after = Array.from({ length: 48 }, (_, round) => [9, 25, 27][round % 3]);
    expect(compareSamples(before, after, 16)).toMatchObject({ ratio: 1.25, result: 'no measurable difference' });
  });

  it('does not report a consistent difference below the minimum effect', () => {
    expect(compareSamples(Array(50).fill(1), Array(50).fill(1.002)).result).toBe('no measurable difference');
  });

  it.each([
    ['no', 1, 10, () => 1],
    ['no', 1, 160, () => 1],
    ['uniform', 4, 64, getUniformBias],
    ['uniform', 8, 64, getUniformBias],
    ['uniform', 16, 16, getUniformBias],
    ['uniform', 16, 256, getUniformBias],
    ['bimodal', 16, 256, getBimodalBias],
  ])('has few false positives with %s layout bias, %i layouts and %i rounds', (_, layoutCount, rounds, getBias) => {
    const trials = simulateTrials(1, layoutCount, rounds, getBias);
    expect(getFraction(trials, ({ result }) => result !== 'no measurable difference')).toBeLessThanOrEqual(0.02);
  });

  it.each([
    [1.05, 'slower'],
    [0.95, 'faster'],
  ])('detects a ratio of %f despite noise and layout bias', (ratio, expected) => {
    const trials = simulateTrials(ratio, 16, 128, getUniformBias);
    expect(getFraction(trials, ({ result }) => result === expected)).toBeGreaterThan(0.97);
    expect(getFraction(trials, ({ interval: [low, high] }) => low < ratio && ratio < high)).toBeGreaterThan(0.97);
  });
});

it('computes the median of odd and even sample counts', () => {
  expect([computeMedian([10, 2, 9]), computeMedian([4, 1, 3, 2])]).toEqual([9, 2.5]);
});

it('excludes one stall from the interval of a median', () => {
  expect(estimateMedian([1, 1, 1, 1, 50, 1, 1, 1, 1, 1])).toEqual({ median: 1, interval: [1, 1] });
});

it('converges on noise-free timings only after every layout has run, and at least 10 rounds', () => {
  const hasConvergedAfter = (roundCount: number, layoutCount: number) =>
    hasConverged([Array(roundCount).fill(1), Array(roundCount).fill(1)], layoutCount, 0);
  expect([hasConvergedAfter(8, 1), hasConvergedAfter(10, 1)]).toEqual([false, true]);
  expect([hasConvergedAfter(10, 16), hasConvergedAfter(16, 16)]).toEqual([false, true]);
});

it('mirrors the order in each pair of rounds, and rotates it between pairs', () => {
  const orders = Array.from({ length: 6 }, (_, round) => orderRound(['a', 'b', 'c'], round).join(''));
  expect(orders).toEqual(['abc', 'cba', 'acb', 'bca', 'bac', 'cab']);
});
