import { expect, test } from 'vitest';
import { estimateMedian } from '../../../../src/main/core/benchmark/statistics.ts';
import { countConfirmedChoices } from '../../../../src/main/services/project/search/confirmation.ts';
import { createNoise } from '../../../support/noise.ts';

const LAYOUT_COUNT = 16;

/** Each layout has a bias of about 2%, and each run a one-sided noise of about 2%. */
function simulatePrefixes(trueSeconds: number[], seed: number, roundCount = 24) {
  const nextNoise = createNoise(seed);
  return trueSeconds.map((median) => {
    const biases = Array.from({ length: LAYOUT_COUNT }, () => 0.02 * nextNoise());
    const seconds = Array.from(
      { length: roundCount },
      (_, round) => median * Math.exp(biases[round % LAYOUT_COUNT] + 0.03 * Math.abs(nextNoise())),
    );
    return { name: '', layoutCount: LAYOUT_COUNT, seconds, time: estimateMedian(seconds), peakMemoryBytes: null };
  });
}

test.each([4, 24])('claims a gain among equal programs in at most 1 of 20 tries, with %i rounds', (roundCount) => {
  const seeds = Array.from({ length: 1000 }, (_, seed) => seed + 1);
  const claims = seeds.filter((seed) => countConfirmedChoices(simulatePrefixes([1, 1, 1, 1, 1], seed, roundCount), 0));
  expect(claims.length).toBeLessThanOrEqual(seeds.length / 20);
});

test('keeps a real gain, and drops a last choice that loses it', () => {
  expect(countConfirmedChoices(simulatePrefixes([1, 0.9, 0.8], 1), 0)).toBe(2);
  expect(countConfirmedChoices(simulatePrefixes([1, 0.8, 0.9], 1), 0)).toBe(1);
});

test("keeps the user's choices without a gain, and judges the search's against them", () => {
  expect(countConfirmedChoices(simulatePrefixes([1, 1], 1), 1)).toBe(1);
  expect(countConfirmedChoices(simulatePrefixes([1, 0.8, 0.8], 1), 1)).toBe(1);
});
