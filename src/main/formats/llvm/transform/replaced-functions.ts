import { appendAttribute, canAppendAttribute, declareFunction } from '../ir/declarations.ts';
import { toSymbol } from '../ir/names.ts';
import type { LlvmModule } from '../module.ts';

/** The C library functions whose calls the library-call passes replace, add or look for. */
export const REPLACEABLE_FUNCTION = new RegExp(
  `^(${[
    'mem(cpy|move|set|cmp)|bcmp|str(len|n?cmp)|(__isoc23_)?strtou?ll?|strtod|fmod|nl_langinfo',
    '(f?(get|put)c|(get|put)char|fread|fwrite|f?puts)(_unlocked)?',
    '(f|sn?)?printf|__(f|sn?)?printf_chk|register_printf_\\w+',
    'is(upper|lower|alpha|xdigit|space|print|graph|blank|cntrl|punct|alnum)|to(lower|upper)',
  ].join('|')})$`,
);

/** Adds `nobuiltin` to the declarations of `names`. An absent one is declared, so that no pass adds a call to it. */
export function markReplacedFunctions(module: LlvmModule, names: readonly string[]): void {
  for (const symbol of names.map(toSymbol)) {
    declareFunction(module, `void ${symbol}()`);
    if (module.symbols.isDeclaredFunction(symbol) && canAppendAttribute(module, symbol))
      appendAttribute(module, symbol, 'nobuiltin');
  }
}
