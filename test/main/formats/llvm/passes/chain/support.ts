import { groupChains } from '../../../../../../src/main/core/analysis/chains.ts';
import type { Ir } from '../../../../../support/llvm.ts';
import { loadCountedFunction, openIr, optimizeIr } from '../../../../../support/modules.ts';

export function runChain(ir: Ir, functionName?: string, settings: Record<string, string> = {}) {
  return optimizeIr(ir, { passes: ['chain'], function: functionName, settings });
}

/** Returns the chains of function `name`, with each member formatted as `ID guard count`. */
export function summarizeChains(ir: Ir, name: string) {
  const module = openIr(ir);
  return groupChains(module.getTranslations(loadCountedFunction(module, name))).map((members) =>
    members.map(({ localId, guards, count }) => [localId, ...guards, Math.round(count)].join(' ')),
  );
}
