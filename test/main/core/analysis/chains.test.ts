import { expect, test } from 'vitest';
import {
  computeExpectedGuardTests,
  groupChains,
  computeHitFractions,
  sortHottestFirst,
} from '../../../../src/main/core/analysis/chains.ts';

test('groups translations by their next links, regardless of input order', () => {
  const translations = [
    { localId: 'c', next: null },
    { localId: 'alone', next: null },
    { localId: 'a', next: 'b' },
    { localId: 'b', next: 'c' },
  ];
  const ids = groupChains(translations).map((chain) => chain.map((member) => member.localId));
  expect(ids).toEqual([['alone'], ['a', 'b', 'c']]);
});

test('sorts stably, keeps immovable members at their indices, and sorts NaN counts last', () => {
  const counts = { entry: 1, unknown: NaN, tie1: 5, tie2: 5, hot: 9, fallback: 99 };
  const order = sortHottestFirst(
    Object.entries(counts),
    ([, count]) => count,
    ([name]) => name === 'entry' || name === 'fallback',
  );
  expect(order.map(([name]) => name)).toEqual(['entry', 'hot', 'tie1', 'tie2', 'unknown', 'fallback']);
});

test('the cost of a fallback is the number of preceding guard tests', () => {
  const chain = [
    { guards: ['a', 'b'], count: 70 },
    { guards: ['c'], count: 20 },
    { guards: [], count: 10 },
  ];
  expect(computeHitFractions(chain)).toEqual([0.7, 0.2, 0.1]);
  expect(computeExpectedGuardTests(chain)).toBeCloseTo(1.3);
  expect(computeExpectedGuardTests([{ guards: ['a'], count: NaN }])).toBeNaN();
});
