import type { TextDiff } from '../../../shared/text-diff.ts';

/** Returns the offset of block `label` in both texts. If a text lacks the block, uses the corresponding offset. */
export function findBlockOffsets(diff: TextDiff, label: string): { before: number; after: number } | null {
  const after = findBlockOffset(diff, 'after', label);
  if (after !== null) {
    const { toA = 0, toB = 0 } = diff.hunks.findLast(({ fromB }) => fromB <= after) ?? {};
    return { before: toA + Math.max(0, after - toB), after };
  }
  const before = findBlockOffset(diff, 'before', label);
  let hunkIndex = before === null ? -1 : diff.hunks.findLastIndex(({ fromA }) => fromA <= before);
  // Adjacent hunks are displayed as one hunk, with all removed lines first.
  while (hunkIndex > 0 && diff.hunks[hunkIndex - 1].toB >= diff.hunks[hunkIndex].fromB - 1) hunkIndex--;
  return hunkIndex < 0 ? null : { before: diff.hunks[hunkIndex].fromA, after: diff.hunks[hunkIndex].fromB };
}

function findBlockOffset(diff: TextDiff, side: 'before' | 'after', label: string): number | null {
  const line = diff.blockLines?.[side].find(([candidate]) => candidate === label)?.[1];
  return line === undefined
    ? null
    : diff[side].split('\n', line).reduce((offset, { length }) => offset + length + 1, 0);
}
