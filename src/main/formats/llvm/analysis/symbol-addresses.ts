import type { LlvmModule } from '../module.ts';
import { POINTER } from '../../../core/ir/type.ts';
import type { Constant } from '../../../core/ir/value.ts';
import { isAbsoluteSymbol } from '../ir/declarations.ts';

/** Whether the address of the global `symbol` is non-null in every link. Valid only in the default address space. */
export function isNonNullSymbol(module: LlvmModule, symbol: string): boolean {
  const { symbols } = module;
  if (symbol[0] !== '@') return false;
  const linkage = symbols.getSignature(symbol)?.header.linkage ?? symbols.getVariable(symbol)?.qualifiers.join(' ');
  return linkage !== undefined && !linkage.includes('extern_weak') && !isAbsoluteSymbol(module, symbol);
}

/**
 * Whether `symbol` is a variable whose storage this module defines in every link. Any other variable may resolve to an
 * alias, or to a linker-defined symbol such as `__start_SECTION`.
 */
export function isLocallyDefinedVariable({ symbols }: LlvmModule, symbol: string): boolean {
  const variable = symbols.getVariable(symbol);
  if (!variable?.initializer || variable.qualifiers.includes('available_externally')) return false;
  return !symbols.isInterposable(symbol);
}

/** Whether the pointer constants `a` and `b` are unequal in every link, including one with identical code folding. */
export function haveDistinctAddresses(module: LlvmModule, a: Constant, b: Constant): boolean {
  if (a.text === b.text) return false;
  if (a.text === 'null') return a.type === POINTER && isNonNullSymbol(module, b.text);
  if (b.text === 'null') return haveDistinctAddresses(module, b, a);
  return hasUniqueAddress(module, a.text) && hasUniqueAddress(module, b.text);
}

/** Only writable variables qualify: a linker may fold identical functions or constants, even without `unnamed_addr`. */
function hasUniqueAddress(module: LlvmModule, symbol: string): boolean {
  const variable = module.symbols.getVariable(symbol);
  if (!variable || !isLocallyDefinedVariable(module, symbol)) return false;
  if (variable.qualifiers.some((qualifier) => qualifier === 'constant' || qualifier.includes('unnamed_addr')))
    return false;
  // A zero-sized object may have the same address as an adjacent object.
  return module.layout.getStoreSize(variable.type) > 0;
}
