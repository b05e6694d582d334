import { InputError } from '../../core/errors.ts';
import type { SampleProfile } from '../../core/samples/profile.ts';
import { shortenDemangledName } from '../../platform/demangle/short-name.ts';
import { getShortName, matchFunctionName } from '../function-names.ts';

const MAX_SUGGESTIONS = 5;

/** Removes Callgrind's recursion depth, and the suffix with which ThinLTO makes a local symbol global. */
export function removeNameSuffix(name: string): string {
  return name.replace(/'\d+$|\.llvm\.\d+$/, '');
}

/** Profilers demangle differently, so their names are compared with symbols in this form. */
export function toComparableName(name: string): string {
  const symbol = removeNameSuffix(name);
  const shortName = getShortName(symbol);
  return shortName === symbol ? shortenDemangledName(symbol).replace(/::h[\da-f]{16}$/, '') : shortName;
}

/**
 * Returns a predicate for the names that a profiler or debug info may have for `symbol`. A demangled name matches
 * every overload.
 */
export function createSymbolMatcher(symbol: string): (name: string) => boolean {
  const [baseSymbol, comparableName] = [removeNameSuffix(symbol), toComparableName(symbol)];
  // Demangling every name of a large profile would take seconds.
  const identifier = /\w*$/.exec(comparableName.replace(/ \(.*|\boperator\b.*/, ''))?.[0] ?? '';
  return (name) =>
    isMangledName(symbol) && isMangledName(name)
      ? removeNameSuffix(name) === baseSymbol
      : name.includes(identifier) && toComparableName(name) === comparableName;
}

export function isMangledName(name: string): boolean {
  return /^_[ZR]/.test(name);
}

export function listFunctionNames({ frames, strings }: SampleProfile): string[] {
  return Array.from(new Set(frames.name), (name) => strings[name]);
}

/** Resolves the user's `query` to a symbol or to one of the profile's names. Throws `InputError` if it has none. */
export function resolveProfileFunction(profile: SampleProfile, query: string): string {
  const names = [...new Set(listFunctionNames(profile).map(removeNameSuffix))];
  if (isMangledName(query) && names.some(createSymbolMatcher(query))) return query;
  const name = matchFunctionName(names, removeNameSuffix(query), { shortenName: toComparableName });
  if (name !== null) return name;
  const suggestions = names.filter((other) => other.toLowerCase().includes(query.toLowerCase()));
  throw new InputError({
    cause: `the profile has no function "${query}"`,
    hint:
      suggestions.length > 0
        ? `Did you mean ${suggestions.slice(0, MAX_SUGGESTIONS).join(', ')}?`
        : 'List the names with `hotbench functions`.',
  });
}
