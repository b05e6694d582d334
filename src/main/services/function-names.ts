import { InputError } from '../core/errors.ts';
import type { Module } from '../core/ir/module.ts';
import { runDemangler } from '../platform/demangle/demangler.ts';
import { shortenDemangledName } from '../platform/demangle/short-name.ts';

/** Captures a C++ or Rust symbol and the suffix of a clone or outlined part, such as `.cold.1`. */
const MANGLED_NAME = /^_?(_ZN[\w$.]+17h[\da-f]{16}E|_[ZR][\w$]+)(\..*)?$/;

/** Matches a symbol in a message, bare or in IR syntax, excluding a trailing period. */
const SYMBOL_REFERENCE = /@"(_{1,2}[ZR][^"]+)"|@?\b(_{1,2}[ZR][\w$]+(?:\.+[\w$]+)*)/g;

const MAX_TRUNCATION_ATTEMPTS = 64;
const MAX_LISTED_CANDIDATES = 5;

/** Demangles a C++ or Rust (legacy or v0) `name`. Returns any other name unchanged. */
export function demangleName(name: string): string {
  return formatSymbol(name, (text) => text);
}

/** Like `demangle`, without the return type, template arguments and parameters. */
export function getShortName(name: string): string {
  return formatSymbol(name, shortenDemangledName);
}

/** Replaces each C++ or Rust symbol in `text` with its short name. */
export function shortenSymbols(text: string): string {
  return replaceSymbols(text, (name) => name);
}

/** Replaces each C++ or Rust symbol in `text` with `formatName` of its short name. */
export function replaceSymbols(text: string, formatName: (shortName: string) => string): string {
  return text.replace(SYMBOL_REFERENCE, (reference, quoted?: string, unquoted?: string) => {
    const symbol = quoted ?? unquoted ?? '';
    const name = getShortName(symbol);
    return name === symbol ? reference : formatName(name);
  });
}

/** Returns the short name of each of `symbols`. A later overload or instantiation gets a number, as in `push #2`. */
export function getDistinctNames(symbols: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return symbols.map(getShortName).map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name} #${count}`;
  });
}

function formatSymbol(name: string, formatName: (text: string) => string): string {
  const [, symbol, suffix] = MANGLED_NAME.exec(name) ?? [];
  const text = symbol ? demangleSymbol(symbol) : null;
  return text === null ? name : formatName(text) + (suffix ? ` (${suffix})` : '');
}

/** Elides the template arguments and parameters where the demangler library would fail or be incorrect. */
function demangleSymbol(symbol: string): string | null {
  if (!symbol.startsWith('_Z')) return runDemangler(symbol);
  // The library misreads the first parameter of a constructor template as a return type.
  const constructorOffsets = Array.from(symbol.matchAll(/(?<=C[123])I/g), ({ index }) => index);
  const demangledName = demanglePrefix(symbol, constructorOffsets) ?? runDemangler(symbol);
  if (demangledName !== null) return demangledName;
  // The library cannot parse the template parameter declarations that clang 18 and later emit.
  const prefix = symbol.slice(0, Math.max(symbol.search(/T[nkpty]/), 0));
  return demanglePrefix(symbol, Array.from(prefix.matchAll(/I/g), ({ index }) => index).reverse());
}

/** Truncates `symbol` at the first of `offsets` that follows a complete name, and demangles that prefix. */
function demanglePrefix(symbol: string, offsets: number[]): string | null {
  for (const offset of offsets.slice(0, MAX_TRUNCATION_ATTEMPTS)) {
    const text = runDemangler(symbol.slice(0, offset) + (symbol.startsWith('_ZN') ? 'Ev' : 'v'));
    const [, name] = /^(.*)\(\)(?: const)?$/.exec(text ?? '') ?? [];
    if (name) return `${name}${name.endsWith('<') ? ' ' : ''}<…>(…)`;
  }
  return null;
}

/** Resolves `query`, a full, short or partly qualified demangled name, to a symbol. Returns `query` if none matches. */
export function resolveFunctionName(module: Module, query: string): string {
  const names = module.listFunctions().map(({ name }) => name);
  if (names.includes(query) || names.includes(query.replace(/^@/, ''))) return query;
  return matchFunctionName(names, query, { file: module.fileName }) ?? query;
}

/** Returns the one of `names` that `query` denotes, or null. Throws `InputError` if `query` is ambiguous. */
export function matchFunctionName(
  names: readonly string[],
  query: string,
  { file, shortenName = getShortName }: { file?: string; shortenName?: (name: string) => string },
): string | null {
  if (names.includes(query)) return query;
  const removeSpaces = (text: string): string => text.replaceAll(' ', '');
  const normalizedQuery = removeSpaces(query);
  const predicates = [
    (name: string) => removeSpaces(demangleName(name)) === normalizedQuery,
    (name: string) => removeSpaces(shortenName(name)) === normalizedQuery,
    (name: string) => removeSpaces(shortenName(name)).endsWith(`::${normalizedQuery}`),
  ];
  for (const predicate of predicates) {
    const candidates = names.filter(predicate);
    if (candidates.length === 1) return candidates[0];
    if (candidates.length === 0) continue;
    const candidateLines = candidates
      .slice(0, MAX_LISTED_CANDIDATES)
      .map((name) => `\n  ${name}\n    ${demangleName(name)}`);
    throw new InputError({
      file,
      cause: `"${query}" is ambiguous: it matches ${candidates.length} functions`,
      hint: `Specify a symbol or a full demangled name${candidates.length > MAX_LISTED_CANDIDATES ? ', such as' : ''}:${candidateLines.join('')}`,
    });
  }
  return null;
}
