import { diffArrays } from 'diff';
import type { Hunk, TextDiff } from '../../../shared/text-diff.ts';
import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import { findLongestIncreasingSubsequence } from '../longest-increasing-subsequence.ts';

/** The diff between two anchors is quadratic in this limit. Above it, the entire gap is marked as changed. */
const MAX_EDITED_LINES = 500;

const CONTEXT_LINES = 2;

export interface DiffLine {
  kind: 'same' | 'removed' | 'added' | 'gap';
  text: string;
}

export type DiffSpan = Record<'added' | 'removed', boolean> & { count: number };

/** Returns an empty string if `func` is null, that is, absent from the revision. */
export function getComparableText(module: Module, func: Func | null): string {
  if (!func) return '';
  return func.dialect.syntax.printForDiff?.(func) ?? module.printFunction(func);
}

export function computeTextDiff(before: string, after: string): TextDiff {
  const [linesA, linesB] = [before, after].map((text) => (text === '' ? [] : text.trimEnd().split('\n')));
  return toTextDiff(linesA, linesB, diffLines(linesA, linesB));
}

/** Most SSA lines are unique, so anchoring on unique lines keeps the time near linear. */
export function diffLines(linesA: string[], linesB: string[]): DiffSpan[] {
  let [a, b] = [0, 0];
  const spans: DiffSpan[] = [];
  for (const [anchorA, anchorB] of findAnchors(linesA, linesB)) {
    if (anchorA > a || anchorB > b) spans.push(...diffGap(linesA.slice(a, anchorA), linesB.slice(b, anchorB)));
    const last = spans.at(-1);
    if (last && !last.added && !last.removed) last.count++;
    else spans.push({ count: 1, added: false, removed: false });
    a = anchorA + 1;
    b = anchorB + 1;
  }
  return spans.concat(diffGap(linesA.slice(a), linesB.slice(b)));
}

export function toTextDiff(linesA: string[], linesB: string[], spans: DiffSpan[]): TextDiff {
  const diff: TextDiff = { before: '', after: '', hunks: [] };
  let [a, b] = [0, 0];
  for (const { count, added, removed } of spans) {
    const [fromA, fromB] = [diff.before.length, diff.after.length];
    if (!added && count > 0) diff.before += `${linesA.slice(a, (a += count)).join('\n')}\n`;
    if (!removed && count > 0) diff.after += `${linesB.slice(b, (b += count)).join('\n')}\n`;
    if (added || removed) addHunk(diff.hunks, { fromA, toA: diff.before.length, fromB, toB: diff.after.length });
  }
  return diff;
}

/** Returns the index pairs of the lines that occur exactly once in each input, in the same relative order. */
function findAnchors(linesA: string[], linesB: string[]): [number, number][] {
  const indicesB = indexUniqueLines(linesB);
  const pairs: [number, number][] = [];
  indexUniqueLines(linesA).forEach((a, line) => {
    const b = indicesB.get(line) ?? -1;
    if (a >= 0 && b >= 0) pairs.push([a, b]);
  });
  return findLongestIncreasingSubsequence(pairs, (pair) => pair[1]);
}

/** Maps each line to its index, or to -1 if it is repeated. */
function indexUniqueLines(lines: string[]): Map<string, number> {
  const indices = new Map<string, number>();
  lines.forEach((line, index) => indices.set(line, indices.has(line) ? -1 : index));
  return indices;
}

function diffGap(linesA: string[], linesB: string[]): DiffSpan[] {
  const replacementSpans = [
    { count: linesA.length, removed: true, added: false },
    { count: linesB.length, removed: false, added: true },
  ].filter(({ count }) => count > 0);
  return (
    (replacementSpans.length === 2 && diffArrays(linesA, linesB, { maxEditLength: MAX_EDITED_LINES })) ||
    replacementSpans
  );
}

function addHunk(hunks: Hunk[], hunk: Hunk): void {
  const last = hunks.at(-1);
  if (last?.toA === hunk.fromA && last.toB === hunk.fromB) Object.assign(last, { toA: hunk.toA, toB: hunk.toB });
  else hunks.push(hunk);
}

/** Returns the changed lines with their context. A `gap` stands for omitted lines. */
export function toUnifiedLines({ before, after, hunks }: TextDiff): DiffLine[] {
  const splitDiffLines = (kind: DiffLine['kind'], text: string): DiffLine[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => ({ kind, text: line.trimEnd() }));
  return hunks.flatMap(({ fromA, toA, fromB, toB }, index) => {
    const leadingContext = splitDiffLines('same', after.slice(hunks[index - 1]?.toB ?? 0, fromB));
    const trailingContext = splitDiffLines('same', after.slice(toB, hunks[index + 1]?.fromB));
    const emittedLineCount = index === 0 ? 0 : CONTEXT_LINES;
    const start = Math.max(emittedLineCount, leadingContext.length - CONTEXT_LINES);
    return (start > emittedLineCount ? splitDiffLines('gap', ' ') : []).concat(
      leadingContext.slice(start),
      splitDiffLines('removed', before.slice(fromA, toA)),
      splitDiffLines('added', after.slice(fromB, toB)),
      trailingContext.slice(0, CONTEXT_LINES),
    );
  });
}
