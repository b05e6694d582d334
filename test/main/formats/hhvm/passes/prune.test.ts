import { expect, test } from 'vitest';
import { applyPasses, readFixture, formatCfg, makeRegionText } from '../../../../support/hhvm.ts';

const pruneAndSummarize = (text: string) => formatCfg(applyPasses(text, 'prune').module);
const formatPostcondition = (type: string) => `changed postcondition: Local{0} :: ${type}`;

test('propagates types through blocks that do not change them', () => {
  const text = makeRegionText(
    [
      [1, 0, 9, formatPostcondition('Int')],
      [2, 1, 9],
      [3, 2, 5, 'Int Specific'],
      [4, 2, 4, 'Dbl Specific'],
    ],
    '1>2 2>3 2>4',
  );
  expect(pruneAndSummarize(text)).toBe('1 2 3 | 1>2 2>3');
  expect(pruneAndSummarize(text.replaceAll('Local', 'Stack'))).toBe('1 2 3 4 | 1>2 2>3 2>4');
});

test('retains an arc whose type arrives only through a back edge', () => {
  const blocks = [
    [1, 0, 9, formatPostcondition('Int')],
    [2, 1, 9],
    [3, 2, 5, 'Int Specific', formatPostcondition('Dbl')],
    [4, 2, 4, 'Dbl Specific'],
  ];
  expect(pruneAndSummarize(makeRegionText(blocks, '1>2 2>3 2>4 3>2'))).toBe('1 2 3 4 | 1>2 2>3 2>4 3>2');
});

test('redirects an arc from an infeasible chain head to the first feasible translation', () => {
  const text = makeRegionText(
    [
      [1, 0, 9, formatPostcondition('Dbl')],
      [2, 1, 5, 'Int Specific'],
      [3, 1, 4, 'Dbl Specific'],
    ],
    '1>2 2~3',
  );
  expect(pruneAndSummarize(text)).toBe('1 3 | 1>3');
});

test("ignores a merged block's postconditions", () => {
  const text = makeRegionText(
    [
      [1, 0, 9, formatPostcondition('Int')],
      [2, 1, 5, 'Dbl Specific'],
    ],
    '1>2',
  );
  expect(pruneAndSummarize(text)).toBe('1 |');
  expect(pruneAndSummarize(text.replace('B 1\\n', 'B 1 (7)\\n'))).toBe('1 2 | 1>2');
});

test('removes an infeasible arc using HHVM 3.6 postconditions', () => {
  expect(pruneAndSummarize(readFixture('region-3.6.txt'))).toBe('4 6 | 4>6');
});

test('a block without a counter is not cold', () => {
  const text = makeRegionText(
    [
      [1, 0, 1000],
      [2, 1, 0],
    ],
    '1>2',
  ).replace('profTransID 2', 'profTransID -1');
  expect(pruneAndSummarize(text)).toBe('1 2 | 1>2');
});
