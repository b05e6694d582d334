import { describe, expect, test } from 'vitest';
import { computeGraphStats } from '../../../../../src/main/core/view/graph-diff.ts';
import {
  applyPasses,
  readFixture,
  loadFunctionWithCounts,
  openText,
  formatCfg,
  makeRegionText,
} from '../../../../support/hhvm.ts';

const runChainAndSummarize = (text: string, settings = {}) => formatCfg(applyPasses(text, 'chain', settings).module);

describe('chaining', () => {
  const cyclicRegion = makeRegionText(
    [
      [1, 0, 100],
      [2, 1, 30],
      [3, 2, 30],
      [4, 1, 70],
    ],
    '1>2 1>4 2>3 3>4',
  );

  test('sorting by count can create a cycle', () => {
    expect(runChainAndSummarize(cyclicRegion)).toBe('1 4 2 3 | 1>4 2>3 3>4 4~2');
  });

  test('sorting by count reduces the expected number of guard tests', () => {
    const text = makeRegionText(
      [
        [1, 0, 100],
        [2, 1, 30, 'Int Specific'],
        [3, 1, 70, 'Dbl Specific'],
      ],
      '1>2 1>3',
    );
    const modules = [openText(text), applyPasses(text, 'chain').module];
    expect(modules.map((module) => computeGraphStats(loadFunctionWithCounts(module)).dynamicBranchCount)).toEqual([
      30 + 2 * 70,
      70 + 2 * 30,
    ]);
  });

  test('block order keeps the region acyclic', () => {
    expect(runChainAndSummarize(cyclicRegion, { 'chain.loops': false })).toBe('1 2 3 4 | 1>2 2>3 2~4 3>4');
  });

  test('an arc targets the earliest of its original targets, and unconnected siblings are not chained', () => {
    const text = makeRegionText(
      [
        [1, 0, 9],
        [2, 1, 9],
        [3, 2, 1],
        [4, 2, 2],
        [5, 2, 3],
        [6, 2, 9],
      ],
      '1>2 1>4 1>5 2>3 2>4 3>6',
    );
    expect(runChainAndSummarize(text)).toBe('1 5 2 4 3 6 | 1>2 1>5 2>4 3>6 4~3 5~4');
  });

  test('the sort is stable for equal counts', () => {
    expect(
      runChainAndSummarize(
        makeRegionText(
          [
            [1, 0, 9],
            [7, 1, 3],
            [2, 1, 3],
            [5, 1, 3],
          ],
          '1>2 1>5 1>7',
        ),
      ),
    ).toContain('1>7 2~5 7~2');
  });

  test('the entry remains before a hotter sibling', () => {
    expect(
      runChainAndSummarize(
        makeRegionText(
          [
            [1, 0, 1],
            [2, 1, 90],
            [3, 0, 89],
          ],
          '1>2 2>1 2>3 3>2',
        ),
      ),
    ).toBe('1 3 2 | 1>2 1~3 2>1 3>2');
  });

  test('an already chained region is re-sorted, and a second run changes nothing', () => {
    const { module } = applyPasses(
      makeRegionText(
        [
          [1, 0, 9],
          [2, 1, 1],
          [3, 1, 8],
        ],
        '1>2 2~3',
      ),
      'chain',
    );
    expect(formatCfg(module)).toBe('1 3 2 | 1>3 3~2');
    const secondRun = applyPasses(module, 'chain');
    expect([secondRun.codes[0], secondRun.module.getChanges()]).toEqual(['already-chained', []]);
  });

  test('remarks report the expected guard tests and a shadowed member', () => {
    const text = makeRegionText(
      [
        [1, 0, 9],
        [2, 1, 1, 'Int Specific'],
        [3, 1, 3, 'Uncounted Countness'],
      ],
      '1>2 1>3',
    );
    expect(applyPasses(text, 'chain').remarks).toMatchObject([
      { code: 'chained', value: 1.25, threshold: 1.75 },
      { code: 'shadowed', block: '2', weight: 1 },
    ]);
  });
});

describe('edits', () => {
  const text = makeRegionText(
    [
      [1, 0, 9],
      [2, 1, 5],
      [3, 1, 3],
      [4, 1, 1],
      [5, 2, 3],
      [6, 0, 1],
    ],
    '1>2 2~3 3~4 3>5 1~6 6>3',
  );

  test.each([
    ['2', '1 6 3 5 4 | 1>3 1~6 3>5 3~4 6>3'],
    ['3', '1 2 6 4 | 1>2 1~6 2~4 6>4'],
    ['4', '1 2 6 3 5 | 1>2 1~6 2~3 3>5 6>3'],
    ['1', '6 3 5 4 | 3>5 3~4 6>3'],
  ])('deleting %s splices its chain', (id, expected) => {
    expect(runChainAndSummarize(text, { 'chain.delete': id })).toBe(expected);
  });

  test('reordering preserves the translations reachable from each arc', () => {
    expect(runChainAndSummarize(text, { 'chain.order': '4, 2, 3' })).toBe('1 6 4 2 3 5 | 1>4 1~6 2~3 3>5 4~2 6>4');
  });

  test.each([
    [text, { 'chain.order': '6,1' }, 'must remain first'],
    [text, { 'chain.order': '3,2' }, 'each member of one chain once: 2, 3, 4'],
    [text, { 'chain.order': '3,2,2' }, 'each member of one chain once'],
    [text, { 'chain.delete': '9' }, 'no translation 9'],
    [readFixture('chained.txt'), { 'chain.delete': '1' }, 'only entry'],
  ])('illegal edit %# is rejected', (input, settings, reason) => {
    const { module, remarks } = applyPasses(input, 'chain', settings);
    expect(remarks).toMatchObject([{ kind: 'missed', reason: expect.stringContaining(reason) }]);
    expect(module.getChanges()).toEqual([]);
  });
});
