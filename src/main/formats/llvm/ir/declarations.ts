import type { LlvmModule } from '../module.ts';
import { findSymbolReferences } from '../reader/source.ts';
import { toFunctionName, toSymbol } from './names.ts';

/* Queries and edits of globals that are not loaded as a `Func`. Passes use these instead of the module's text. */

export function hasGlobal(module: LlvmModule, symbol: string): boolean {
  return module.overlay.has(symbol);
}

/** Declares a function, such as `double @llvm.fabs.f64(double)`, unless the module has a global of that name. */
export function declareFunction(module: LlvmModule, signature: string): void {
  const symbol = signature.slice(signature.indexOf('@'), signature.indexOf('('));
  if (!hasGlobal(module, symbol)) module.symbols.set(symbol, `declare ${signature}`);
}

/** Adds a variable, such as `external global ptr`, unless the module has a global named `symbol`. */
export function declareVariable(module: LlvmModule, symbol: string, declaration: string): void {
  if (!hasGlobal(module, symbol)) module.symbols.set(symbol, `${symbol} = ${declaration}`);
}

/** Makes the function `symbol` run at load time, with the default priority. */
export function addConstructor({ symbols }: LlvmModule, symbol: string): void {
  const [listSymbol, entryType] = ['@llvm.global_ctors', '{ i32, ptr, ptr }'];
  const initializer = symbols.getVariable(listSymbol)?.initializer ?? '';
  const previousCount = symbols.getVariable(listSymbol)?.type.size ?? 0;
  const entries = [
    `${entryType} { i32 65535, ptr ${symbol}, ptr null }`,
    ...(previousCount > 0 ? [initializer.slice(1, -1)] : []),
  ];
  const type = `[${previousCount + 1} x ${entryType}]`;
  symbols.set(listSymbol, `${listSymbol} = appending global ${type} [${entries.join(', ')}]`);
}

/** Adds the function `name` from the IR text of its `definition`, which is verified and reprinted. */
export function defineFunction(module: LlvmModule, name: string, definition: string): void {
  module.symbols.set(toSymbol(name), definition);
  module.save(module.load(name));
}

/** Replaces the `Header.attributes` of the function `symbol`, which must not be empty. */
export function replaceHeaderAttributes(module: LlvmModule, symbol: string, attributes: string): void {
  const previous = module.symbols.getSignature(symbol)?.header.attributes ?? '';
  const text = module.getAnnotatedText(toFunctionName(symbol));
  const offset = text.indexOf(previous, text.indexOf(')'));
  module.symbols.set(symbol, text.slice(0, offset) + attributes + text.slice(offset + previous.length));
}

/** False if the declaration `symbol` ends in a comment or in a clause such as `align`, which no attribute may follow. */
export function canAppendAttribute(module: LlvmModule, symbol: string): boolean {
  const attributes = module.symbols.getSignature(symbol)?.header.attributes;
  const hasNoClause = attributes !== undefined && /^((local_)?unnamed_addr)? ?(#\d+)?$/.test(attributes);
  return hasNoClause && /^[^;]*(\)|_addr|#\d+)$/.test(module.overlay.get(symbol) ?? '');
}

/** Requires `canAppendAttribute`. */
export function appendAttribute(module: LlvmModule, symbol: string, attribute: string): void {
  module.symbols.set(symbol, `${module.overlay.get(symbol)} ${attribute}`);
}

/** If true, only code in the same comdat may reference `symbol`. */
export function isPrivateToComdat(module: LlvmModule, symbol: string): boolean {
  const header = module.overlay.openCursor(symbol, 'header')?.text.split('\n', 1)[0] ?? '';
  return /\b(internal|private)\b/.test(header) && /\bcomdat\b/.test(header);
}

export function isAbsoluteSymbol(module: LlvmModule, symbol: string): boolean {
  return module.overlay.get(symbol)?.includes('!absolute_symbol') ?? false;
}

export function hasExplicitSection(module: LlvmModule, variableSymbol: string): boolean {
  return /, section "[^"]*"/.test(module.overlay.get(variableSymbol) ?? '');
}

/**
 * Returns whether the address of `symbol` is already resolved at load time. A direct call does not count, because it
 * may be bound lazily, and nor does a use in an `available_externally` body.
 */
export function isAddressTaken(module: LlvmModule, symbol: string): boolean {
  return module.symbols.listSymbols().some((user) => {
    const text = module.overlay.get(user) ?? '';
    if (!text.includes(symbol) || /^[^\n]*\bavailable_externally\b/.test(text)) return false;
    return findSymbolReferences(text.replaceAll(`${symbol}(`, '(')).has(symbol);
  });
}

/** Returns the unparsed definition of the function `name`. Only for prefilters, which may have false positives. */
export function getFunctionText(module: LlvmModule, name: string): string {
  return module.overlay.get(toSymbol(name)) ?? '';
}
