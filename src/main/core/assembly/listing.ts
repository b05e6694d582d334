import type { AssemblyRow } from '../../../shared/api/assembly.ts';
import type { AnnotatedSymbol, FunctionAnnotation, InlineFrame, MachineInstruction } from '../../../shared/assembly.ts';
import { getBaseName } from '../samples/profile.ts';
import { formatInlineStack, type AnnotationFormatters } from './format-annotation.ts';
import { alignOperands } from './symbolic-text.ts';

const COMMENT_COLUMN = 32;

export interface ListingOptions {
  /** The weight that a row's `fraction` is relative to. */
  totalWeight?: number;
  shortenSymbols(text: string): string;
  /** Returns the module's path for the source file that the machine code calls `file`. */
  resolveFile(file: string): string;
  findBlockLabels(frames: readonly InlineFrame[]): string[];
}

/** Returns the rows of one symbol. An instruction has its inline stack as a comment where that changes. */
export function buildAssemblyRows(
  title: string,
  instructions: readonly (MachineInstruction & { weight?: number })[],
  { totalWeight = 0, shortenSymbols, resolveFile, findBlockLabels }: ListingOptions,
): AssemblyRow[] {
  const rows: AssemblyRow[] = [{ text: `${shortenSymbols(title)}:` }];
  let previousStack = '';
  for (const { address, label, text, frames, weight = 0 } of instructions) {
    if (label) rows.push({ text: `${label}:` });
    const knownFrames = frames.filter(({ line }) => line > 0);
    const stack = formatInlineStack(knownFrames, shortenSymbols);
    const code = alignOperands(shortenSymbols(text));
    const commentedCode = stack && stack !== previousStack ? `${code.padEnd(COMMENT_COLUMN)} ; ${stack}` : code;
    previousStack = stack;
    rows.push({
      text: `  ${address === null ? '' : `${address.toString(16)}  `}${commentedCode}`,
      fraction: weight > 0 ? weight / totalWeight : undefined,
      locations: knownFrames.map(({ file, line }) => ({ file: resolveFile(file), line })),
      blocks: findBlockLabels(frames),
    });
  }
  return rows;
}

/** Returns the rows of a function that has no source pane: its assembly with source lines, or else only those. */
export function buildAnnotationRows(
  { symbols, lines, selfWeight, inlinedWeight }: FunctionAnnotation,
  { readLine, shortenSymbols }: AnnotationFormatters,
): AssemblyRow[] {
  const totalWeight = selfWeight + inlinedWeight;
  if (symbols.length === 0) {
    return lines.map(({ file, line, self }) => ({
      text: `  ; ${getBaseName(file)}:${line}  ${readLine({ file, line })?.trim() ?? ''}`,
      fraction: self / totalWeight,
    }));
  }
  const options = { totalWeight, shortenSymbols, resolveFile: (file: string) => file, findBlockLabels: () => [] };
  let previousText: string | null | undefined;
  return buildSampledRows(symbols, options).flatMap((row) => {
    const location = row.locations?.at(-1);
    const text = location && readLine(location)?.trim();
    const sourceRows = text && text !== previousText ? [{ text: `  ; ${text}` }] : [];
    previousText = text;
    return [...sourceRows, row];
  });
}

export function buildSampledRows(symbols: readonly AnnotatedSymbol[], options: ListingOptions): AssemblyRow[] {
  return symbols.flatMap(({ name, isInlinedCopy, instructions }) =>
    buildAssemblyRows(isInlinedCopy ? `inlined into ${name}` : name, instructions, options),
  );
}

/** Maps to each of `moduleFiles` the one of `machineFiles` with which it shares the longest path suffix, if any. */
export function matchSourceFiles(machineFiles: Iterable<string>, moduleFiles: Iterable<string>): Map<string, string> {
  const splitPath = (file: string): string[] => file.split(/[\\/]/).reverse();
  const candidates = Array.from(machineFiles, (file) => ({ file, parts: splitPath(file) }));
  const pairs = [...moduleFiles].flatMap((moduleFile) => {
    const moduleParts = splitPath(moduleFile);
    return candidates.flatMap(({ file, parts }) => {
      const length = parts.concat('\0').findIndex((part, index) => part !== moduleParts[index]);
      return length > 0 ? { file, moduleFile, length } : [];
    });
  });
  const matches = new Map<string, string>();
  const matchedModuleFiles = new Set<string>();
  for (const { file, moduleFile } of pairs.sort((a, b) => b.length - a.length)) {
    if (matches.has(file) || matchedModuleFiles.has(moduleFile)) continue;
    matches.set(file, moduleFile);
    matchedModuleFiles.add(moduleFile);
  }
  return matches;
}
