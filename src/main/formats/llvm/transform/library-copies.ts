import { getModuleFlag, MODULE_FLAGS } from '../ir/module-flags.ts';
import { makeTuple } from '../ir/metadata.ts';
import { toFunctionName, toSymbol } from '../ir/names.ts';
import type { LlvmModule } from '../module.ts';
import { isHotCount } from '../profile/thresholds.ts';

/* Edits of a module that clang has compiled from a library's headers, so that a program can link private copies. */

const COPY_SUFFIX = '.copy';
const SYMBOL_REFERENCE = /@[\w.$]+/g;
/** A cancelled thread unwinds with this type, which the stream functions catch and rethrow. */
const FORCED_UNWIND_TYPE_INFO = '@_ZTIN10__cxxabiv115__forced_unwindE';

/**
 * Reduces `module` to internal copies of the functions `names` and of their callees. Each of `names` becomes a hidden
 * weak alias of its copy, so the copy has a profile name of its own. Returns the number of aliases.
 */
export function createLibraryCopies(module: LlvmModule, names: readonly string[]): number {
  const { symbols } = module;
  const definitions = new Set(module.listFunctions().map(({ name }) => toSymbol(name)));
  const statefulSymbols = findStatefulSymbols(module);
  const roots = names.map(toSymbol).filter((symbol) => definitions.has(symbol) && !statefulSymbols.has(symbol));
  const reachable = new Set(roots);
  for (const symbol of reachable)
    for (const [reference] of (module.overlay.get(symbol) ?? '').matchAll(SYMBOL_REFERENCE)) reachable.add(reference);
  for (const symbol of symbols.listSymbols()) {
    const text = module.overlay.get(symbol) ?? '';
    if (reachable.has(symbol) && !definitions.has(symbol)) continue;
    symbols.set(symbol, null);
    if (!reachable.has(symbol)) continue;
    const copy = text
      .replace(/^define (\w+_odr |available_externally |internal )?(dso_local )?(hidden )?/m, 'define internal ')
      .replace(/ comdat(\([^)]*\))?(?= )/, '')
      .replace(SYMBOL_REFERENCE, (reference) => (definitions.has(reference) ? reference + COPY_SUFFIX : reference));
    symbols.set(symbol + COPY_SUFFIX, copy);
  }
  for (const root of roots) symbols.set(root, formatAlias(root, 'weak hidden'));
  return roots.length;
}

/**
 * Prepares the result of `createLibraryCopies`, after PGO, for linking. It keeps only the aliases of the copies that
 * ran, and drops the module flags, which would override or conflict with the program's.
 */
export function exposeExecutedCopies(module: LlvmModule): void {
  const { symbols, metadata } = module;
  for (const symbol of symbols.listSymbols()) {
    if (!module.overlay.get(symbol)?.startsWith(`${symbol} = weak hidden alias `)) continue;
    const entryCount = module.getFunctionInfo(toFunctionName(symbol) + COPY_SUFFIX)?.entryCount ?? 0;
    symbols.set(symbol, entryCount > 0 ? formatAlias(symbol, 'hidden') : null);
  }
  const debugInfoVersion = getModuleFlag(metadata, 'Debug Info Version');
  metadata.defineNode(MODULE_FLAGS, makeTuple(debugInfoVersion ? [debugInfoVersion] : []));
}

export function hasHotCopy(module: LlvmModule): boolean {
  return module
    .listFunctions()
    .some((info) => isHotCount(module.profileThresholds, module.getBlockCountUpperBound(info)));
}

function formatAlias(symbol: string, linkage: string): string {
  return `${symbol} = ${linkage} alias void (), ptr ${symbol}${COPY_SUFFIX}`;
}

/** Returns the variables that must stay unique, such as vtables and facet IDs, and every global that depends on one. */
function findStatefulSymbols({ symbols }: LlvmModule): Set<string> {
  const isDuplicable = (symbol: string): boolean => {
    if (symbols.getSignature(symbol) || symbol === FORCED_UNWIND_TYPE_INFO) return true;
    const qualifiers = symbols.getVariable(symbol)?.qualifiers ?? [];
    return qualifiers.includes('private') && qualifiers.includes('constant');
  };
  const usersBySymbol = symbols.collectUsers();
  const statefulSymbols = new Set(symbols.listSymbols().filter((symbol) => !isDuplicable(symbol)));
  for (const symbol of statefulSymbols) for (const user of usersBySymbol.get(symbol) ?? []) statefulSymbols.add(user);
  return statefulSymbols;
}
