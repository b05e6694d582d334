import { InputError } from '../../core/errors.ts';
import type { FunctionInfo, Module } from '../../core/ir/module.ts';
import type { TranslationState } from '../../store/translations.ts';
import { loadWithCounts } from '../../services/ranking.ts';
import { toNullableCount } from '../../core/analysis/counts.ts';

/** Returns the storable translations of `functions` by function name, omitting functions that have none. */
export function readTranslations(module: Module, functions: readonly FunctionInfo[]): Map<string, TranslationState[]> {
  const statesByFunction = new Map<string, TranslationState[]>();
  for (const { name } of functions) {
    const states = module.mayHaveTranslations?.(name) === false ? [] : readTranslationStates(module, name);
    if (states.length > 0) statesByFunction.set(name, states);
  }
  return statesByFunction;
}

function readTranslationStates(module: Module, name: string): TranslationState[] {
  try {
    return module.getTranslations(loadWithCounts(module, name)).map((translation) => ({
      ...translation,
      count: toNullableCount(translation.count),
      block: translation.block.label,
    }));
  } catch (error) {
    // Skip a function that fails to parse; the error is reported when it is opened.
    if (error instanceof InputError) return [];
    throw error;
  }
}
