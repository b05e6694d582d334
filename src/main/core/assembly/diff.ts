import type { MachineInstruction } from '../../../shared/assembly.ts';
import type { TextDiff } from '../../../shared/text-diff.ts';
import { groupBy } from '../group-by.ts';
import { diffLines, toTextDiff, type DiffSpan } from '../view/text-diff.ts';
import { alignOperands } from './symbolic-text.ts';

const LABEL = /(?<![\w$.])\.L\d+\b/g;
const PADDING = /^(?:(?:data16|cs) )*(?:nop[wlq]?|int3)\b/;
/** Numbers that depend on the position of a function in its module, or on the module's hash. */
const UNSTABLE_NUMBER = /(?<=\bL(?:CPI|JTI|tmp))\d+(?:_\d+)?|\.llvm\.\d+/g;

/** One symbol in two builds. A build that lacks it has no instructions. */
export interface SymbolVersions {
  name: string;
  before: readonly MachineInstruction[];
  after: readonly MachineInstruction[];
}

/** Diffs `symbols` without their addresses and padding. A label has the same name in both builds. */
export function diffSymbols(symbols: readonly SymbolVersions[]): TextDiff {
  const diffs = symbols.map(({ name, before, after }) => {
    const [linesA, linesB] = [before, after].map((instructions) => toComparableLines(name, instructions));
    const renamedLines = renameLabels(linesB, matchLabels(linesA, linesB), linesA.filter(isLabelDefinition).length);
    return { linesA, linesB: renamedLines, spans: diffLines(linesA, renamedLines) };
  });
  return toTextDiff(
    diffs.flatMap(({ linesA }) => linesA),
    diffs.flatMap(({ linesB }) => linesB),
    diffs.flatMap(({ spans }) => spans),
  );
}

export function hasChanged({ name, before, after }: SymbolVersions): boolean {
  return toComparableLines(name, before).join('\n') !== toComparableLines(name, after).join('\n');
}

export function countInstructions(instructions: readonly MachineInstruction[]): number {
  return instructions.filter(({ text }) => !PADDING.test(text)).length;
}

function toComparableLines(name: string, instructions: readonly MachineInstruction[]): string[] {
  const lines = instructions.flatMap(({ label, text }) => {
    const code = alignOperands(text.replace(/<0x[\da-f]+>/g, '<address>').replace(UNSTABLE_NUMBER, ''));
    return (label ? [`${label}:`] : []).concat(PADDING.test(text) ? [] : `  ${code}`);
  });
  return lines.length > 0 ? [`${name}:`].concat(lines) : [];
}

function isLabelDefinition(line: string): boolean {
  return /^\.L\d+:$/.test(line);
}

function maskLabels(line: string): string {
  return line.replace(LABEL, '.L');
}

/** Maps labels of `linesB` to those of `linesA`: first of blocks with the same code, then of lines that align. */
function matchLabels(linesA: string[], linesB: string[]): Map<string, string> {
  const matches = new Map<string, string>();
  const matchedLabelsA = new Set<string>();
  const matchLines = (lineA: string, lineB: string): void => {
    const [labelA, labelB] = [lineA, lineB].map((line) => line.match(LABEL)?.[0]);
    if (!labelA || !labelB || matches.has(labelB) || matchedLabelsA.has(labelA)) return;
    matches.set(labelB, labelA);
    matchedLabelsA.add(labelA);
  };
  const [blocksA, blocksB] = [linesA, linesB].map(groupBlocksByCode);
  for (const [code, blocks] of blocksB) {
    const candidates = blocksA.get(code);
    if (blocks.length === 1 && candidates?.length === 1) matchLines(candidates[0][0], blocks[0][0]);
  }
  const pairs = listAlignedLines(linesA, linesB, diffLines(linesA.map(maskLabels), linesB.map(maskLabels)));
  for (const [lineA, lineB] of pairs) if (isLabelDefinition(lineA)) matchLines(lineA, lineB);
  for (const [lineA, lineB] of pairs) matchLines(lineA, lineB);
  return matches;
}

function groupBlocksByCode(lines: string[]): Map<string, string[][]> {
  const blocks: string[][] = [];
  for (const line of lines) {
    if (isLabelDefinition(line)) blocks.push([]);
    blocks.at(-1)?.push(line);
  }
  return groupBy(blocks, (block) => maskLabels(block.join('\n')));
}

function listAlignedLines(linesA: string[], linesB: string[], spans: DiffSpan[]): [string, string][] {
  const pairs: [string, string][] = [];
  let [a, b] = [0, 0];
  for (const { count, added, removed } of spans) {
    for (let index = 0; index < count && !added && !removed; index++)
      pairs.push([linesA[a + index], linesB[b + index]]);
    if (!added) a += count;
    if (!removed) b += count;
  }
  return pairs;
}

/** A label that `names` lacks gets a number above `usedCount`. */
function renameLabels(lines: string[], names: Map<string, string>, usedCount: number): string[] {
  const newLabels = lines
    .filter(isLabelDefinition)
    .map((line) => line.slice(0, -1))
    .filter((label) => !names.has(label));
  const newNames = new Map(newLabels.map((label, index) => [label, `.L${usedCount + index + 1}`]));
  return lines.map((line) => line.replace(LABEL, (label) => names.get(label) ?? newNames.get(label) ?? label));
}
