import type { TextDiff } from '../../../shared/text-diff.ts';

/** Formats `diff` as `diff -U0` does. Returns an empty string if the texts are equal. */
export function formatUnifiedDiff(diff: TextDiff, beforeName: string, afterName: string): string {
  if (diff.hunks.length === 0) return '';
  const splitLines = (text: string): string[] => text.split('\n').slice(0, -1);
  const formatRange = (precedingCount: number, count: number): string =>
    `${precedingCount + Math.min(count, 1)},${count}`;
  let output = `--- ${beforeName}\n+++ ${afterName}\n`;
  let [offset, beforeCount, afterCount] = [0, 0, 0];
  for (const { fromA, toA, fromB, toB } of diff.hunks) {
    const unchangedCount = splitLines(diff.before.slice(offset, fromA)).length;
    const removed = splitLines(diff.before.slice(fromA, toA)).map((line) => `-${line}\n`);
    const added = splitLines(diff.after.slice(fromB, toB)).map((line) => `+${line}\n`);
    beforeCount += unchangedCount;
    afterCount += unchangedCount;
    output += `@@ -${formatRange(beforeCount, removed.length)} +${formatRange(afterCount, added.length)} @@\n`;
    output += removed.join('') + added.join('');
    beforeCount += removed.length;
    afterCount += added.length;
    offset = toA;
  }
  return output;
}
