export { computeMedian } from '../../src/main/core/benchmark/statistics.ts';

export function computeGeometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
