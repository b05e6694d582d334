import type { SymbolTable } from './symbols.ts';

/** The symbols of a module that are visible to the linker, each with its sigil. */
export interface LinkInterface {
  /** Definitions that conflict with any other of the same name. */
  strong: Set<string>;
  /** Includes `strong`. */
  defined: Set<string>;
  undefined: Set<string>;
  hasConstructors: boolean;
}

export function readLinkInterface(symbols: SymbolTable): LinkInterface {
  const hasConstructors = symbols.getVariable('@llvm.global_ctors') !== null;
  const result: LinkInterface = { strong: new Set(), defined: new Set(), undefined: new Set(), hasConstructors };
  for (const symbol of symbols.listSymbols()) {
    const linkage = symbols.getSignature(symbol)?.header.linkage ?? symbols.getVariable(symbol)?.qualifiers.join(' ');
    if (/\b(internal|private|appending|extern_weak)\b/.test(linkage ?? '')) continue;
    if (symbols.isDeclaredFunction(symbol) || /\b(external|available_externally)\b/.test(linkage ?? '')) {
      result.undefined.add(symbol);
      continue;
    }
    result.defined.add(symbol);
    // An alias has no `linkage` here; the definition that it names decides whether modules conflict.
    if (linkage !== undefined && !/\b(weak|linkonce|common)/.test(linkage)) result.strong.add(symbol);
  }
  return result;
}
