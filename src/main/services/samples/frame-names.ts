import { shortenDemangledName } from '../../platform/demangle/short-name.ts';
import { toComparableName } from '../assembly/profile-names.ts';
import { getShortName } from '../function-names.ts';

/** What compilers and linkers append to a clone, a split part or a local symbol. */
const CLONE_SUFFIX = /(\.(llvm|__uniq|cold|part|isra|constprop|specialized|lto_priv|\d+))+$| \[clone .*/;

/** Drops template arguments and parameters from `name`, which may be mangled or demangled. */
export function getShortFrameName(name: string): string {
  if (name.endsWith('@plt')) return `${getShortFrameName(name.replace(/(@plt)+$/, ''))}@plt`;
  return /^[^[(].*::/.test(name) ? shortenDemangledName(name) : getShortName(name.replace(/^(_Z\w+)@.*/, '$1'));
}

/** Returns one key for a function's symbol, its clones and overloads, and each way that a profiler prints them. */
export function getFunctionKey(name: string): string {
  return toComparableName(name.replace(CLONE_SUFFIX, ''));
}
