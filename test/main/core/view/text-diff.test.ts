import { expect, it } from 'vitest';
import { openModule } from '../../../../src/main/formats/registry.ts';
import { getComparableText, computeTextDiff } from '../../../../src/main/core/view/text-diff.ts';

function getChangedText(a: string, b: string) {
  const { before, after, hunks } = computeTextDiff(a, b);
  return hunks.map(({ fromA, toA, fromB, toB }) => [before.slice(fromA, toA), after.slice(fromB, toB)]);
}

function createBranchText(node: number, weights: string) {
  const ir = `define void @f(i1 %c) {\n  br i1 %c, label %a, label %b, !prof !${node}\na:\n  ret void\nb:\n  ret void\n}\n!${node} = !{!"branch_weights", ${weights}}\n`;
  const module = openModule({ name: 'f.ll', bytes: Buffer.from(ir) });
  return getComparableText(module, module.load('f'));
}

it('detects a changed branch weight, and ignores the metadata node ID', () => {
  expect(getChangedText(createBranchText(0, 'i32 1, i32 9'), createBranchText(5, 'i32 1, i32 9'))).toEqual([]);
  expect(getChangedText(createBranchText(0, 'i32 1, i32 9'), createBranchText(0, 'i32 2, i32 9'))).toEqual([
    [expect.stringContaining('i32 1, i32 9'), expect.stringContaining('i32 2, i32 9')],
  ]);
});

it('merges a removal and an addition into one hunk for a changed operand', () => {
  expect(getChangedText('a\nret i32 %1\nb', 'a\nret i32 %2\nb')).toEqual([['ret i32 %1\n', 'ret i32 %2\n']]);
});

it('matches repeated lines between the unique ones', () => {
  expect(getChangedText('a\nx\nx\nb', 'a\nx\ny\nx\nb')).toEqual([['', 'y\n']]);
});

it('shows a new function as one addition', () => {
  expect(getChangedText('', 'a\nb\n')).toEqual([['', 'a\nb\n']]);
});

it('finds each of 50,000 changes in 200,000 lines', () => {
  const createText = (changed: string) =>
    Array.from({ length: 50_000 }, (_, i) => `b${i}:\n${changed}\nret\n`).join('\n');
  const hunks = getChangedText(createText('old'), createText('new'));
  expect([hunks.length, new Set(hunks.flat())]).toEqual([50_000, new Set(['old\n', 'new\n'])]);
});
