import type { LlvmModule } from '../module.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { SimplifyStats } from '../transform/simplify/editor.ts';
import { findDisablingAttribute, simplifyFunction } from '../transform/simplify/index.ts';
import type { FunctionPass, PassContext } from '../../../core/pass/pass.ts';

const STAT_LABELS: Record<keyof SimplifyStats, [singular: string, plural: string]> = {
  foldedValueCount: ['value folded', 'values folded'],
  erasedInstructionCount: ['dead instruction erased', 'dead instructions erased'],
  simplifiedBranchCount: ['branch simplified', 'branches simplified'],
  removedBlockCount: ['block removed', 'blocks removed'],
};

type SimplifyOptions = { salvage: boolean };

export const simplifyPass: FunctionPass<SimplifyOptions, LlvmModule> = {
  scope: 'function',
  name: 'simplify',
  summary: 'Remove dead code, trivial phis, constant branches and redundant blocks',
  options: { salvage: { default: true, help: 'Keep the debug values of erased instructions as expressions' } },
  run: simplifyLlvm,
};

function simplifyLlvm(func: Func, context: PassContext<SimplifyOptions, LlvmModule>): boolean {
  const attribute = findDisablingAttribute(context.module, func);
  if (attribute) {
    const reason = `Skipped @${func.name}: it has the ${attribute} attribute.`;
    context.emitRemark(func.name, { kind: 'missed', code: attribute, reason, weight: func.entryCount });
    return false;
  }
  const stats = simplifyFunction(context.module, func, context.options);
  if (!stats) return false;
  const parts = (Object.keys(STAT_LABELS) as (keyof SimplifyStats)[])
    .filter((kind) => stats[kind] > 0)
    .map((kind) => `${stats[kind]} ${STAT_LABELS[kind][Number(stats[kind] > 1)]}`);
  const reason = `${parts.join(', ')}.`;
  context.emitRemark(func.name, {
    kind: 'applied',
    code: 'simplified',
    reason,
    weight: func.entryCount,
    anchor: func.entry,
  });
  return true;
}
