import { expect, test } from 'vitest';
import { computeGeometricMean, computeMedian } from '../../bench/lib/statistics.ts';

test('the median sorts numerically and averages the two middle values of an even-length array', () => {
  expect([computeMedian([10, 9, 100]), computeMedian([4, 1, 3, 2])]).toEqual([10, 2.5]);
});

test('a ratio and its inverse cancel in the geometric mean', () => {
  expect(computeGeometricMean([4, 0.25])).toBeCloseTo(1);
  expect(computeGeometricMean([2, 8])).toBeCloseTo(4);
});
