import { expect, it } from 'vitest';
import { findGateFailure } from '../../../../src/main/core/benchmark/gate.ts';
import type { TimingComparison } from '../../../../src/shared/measurement.ts';

const FASTER: TimingComparison = { result: 'faster', ratio: 0.95, interval: [0.93, 0.97], confidence: 0.99 };
const SLOWER: TimingComparison = { result: 'slower', ratio: 1.05, interval: [1.03, 1.07], confidence: 0.99 };
const EQUAL: TimingComparison = { ...SLOWER, result: 'no measurable difference', interval: [0.9, 1.2] };

it.each([
  [FASTER, { minGain: 0.02, failOnRegression: true }, null],
  [FASTER, { minGain: 0.04 }, 'expected a gain of at least 4.0%, measured 3.0% to 7.0% (faster)'],
  [EQUAL, { minGain: 0 }, 'expected a gain of at least 0.0%, measured -20.0% to 10.0% (no measurable difference)'],
  [EQUAL, { failOnRegression: true }, null],
  [SLOWER, { failOnRegression: true }, 'a regression of 5.0% was measured'],
  [SLOWER, {}, null],
])('checks %j against %j', (comparison, gate, expected) => {
  expect(findGateFailure(comparison, gate)).toBe(expected);
});
