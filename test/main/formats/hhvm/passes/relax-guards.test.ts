import { expect, test } from 'vitest';
import { applyPasses, exportText, readFixture, formatCfg, makeRegionText } from '../../../../support/hhvm.ts';

const makeTwoMemberRegion = (category: string, arcs = '1>2 2~3 2>4 3>4') =>
  makeRegionText(
    [
      [1, 0, 100],
      [2, 1, 70, `Int ${category}`],
      [3, 1, 30, `Dbl ${category}`],
      [4, 2, 100],
    ],
    arcs,
  );

test('a guard of category Generic is removed', () => {
  expect(exportText(applyPasses(makeTwoMemberRegion('Generic'), 'relax-guards').module)).not.toContain('precondition');
});

test.each([
  ['the category requires the specific type', makeTwoMemberRegion('Specific'), {}],
  ['the successors differ', makeTwoMemberRegion('CountnessInit', '1>2 2~3 2>4'), {}],
  [
    'each guard already meets the percent threshold',
    makeTwoMemberRegion('CountnessInit'),
    { 'relax-guards.percent': 60 },
  ],
])('nothing changes when %s', (_, text, settings) => {
  const { module, codes } = applyPasses(text, 'relax-guards', settings);
  expect([codes, module.getChanges()]).toEqual([['nothing-to-merge'], []]);
});

test('a merged member moves before a member with a lower count', () => {
  const blocks = [
    [1, 0, 100],
    [2, 1, 40, 'Obj CountnessInit'],
    [3, 1, 35, 'Int CountnessInit'],
    [4, 1, 25, 'Bool CountnessInit'],
  ];
  expect(formatCfg(applyPasses(makeRegionText(blocks, '1>2 2~3 3~4'), 'relax-guards').module)).toBe('1 3 2 | 1>3 3~2');
});

test('guards that the dump omits are never treated as equal', () => {
  const { module, codes } = applyPasses(readFixture('trans-cfg.dot'), 'select-regions,chain');
  expect(codes).not.toContain('shadowed');
  expect(applyPasses(exportText(module), 'relax-guards').codes).toEqual(['nothing-to-merge']);
});
