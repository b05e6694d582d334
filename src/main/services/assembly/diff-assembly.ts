import type { AssemblyDiff } from '../../../shared/assembly.ts';
import { countInstructions, diffSymbols, hasChanged, type SymbolVersions } from '../../core/assembly/diff.ts';
import { findInliningCaller, type MachineCode } from './machine-code.ts';

/**
 * Diffs the function `name` and the functions that it references in only one build, such as its outlined parts. If a
 * build has no symbol for it, the diff includes the caller that it was inlined into.
 */
export function diffFunctionAssembly(before: MachineCode, after: MachineCode, name: string): AssemblyDiff {
  const isInBoth = (symbol: string): boolean => before.symbols.has(symbol) && after.symbols.has(symbol);
  const isInEither = (symbol: string): boolean => before.symbols.has(symbol) || after.symbols.has(symbol);
  const caller = isInBoth(name) ? undefined : findInliningCaller(name, [after, before]);
  const names = new Set([caller ?? name, name].filter(isInEither));
  const symbols: SymbolVersions[] = [];
  for (const symbol of names) {
    const versions = getVersions(before, after, symbol);
    symbols.push(versions);
    const words = [versions.before, versions.after].flat().flatMap(({ text }) => text.match(/[\w$.]+/g) ?? []);
    for (const word of words) if (isInEither(word) && !isInBoth(word)) names.add(word);
  }
  return summarizeDiff(symbols, caller ?? null);
}

/** Diffs each function whose machine code differs. */
export function diffAllAssembly(before: MachineCode, after: MachineCode): AssemblyDiff[] {
  return [...new Set([...after.symbols, ...before.symbols])]
    .map((name) => getVersions(before, after, name))
    .filter(hasChanged)
    .map((versions) => summarizeDiff([versions], null));
}

function getVersions(before: MachineCode, after: MachineCode, name: string): SymbolVersions {
  return { name, before: before.getInstructions(name), after: after.getInstructions(name) };
}

function summarizeDiff(symbols: SymbolVersions[], caller: string | null): AssemblyDiff {
  const [before, after] = (['before', 'after'] as const).map((side) =>
    countInstructions(symbols.flatMap((versions) => versions[side])),
  );
  const names = symbols.map(({ name }) => name);
  return { symbols: names, caller, instructionCounts: { before, after }, text: diffSymbols(symbols) };
}
