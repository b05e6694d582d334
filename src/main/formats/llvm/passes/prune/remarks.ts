import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { PassContext } from '../../../../core/pass/pass.ts';
import type { PruneOptions } from './options.ts';
import type { BailoutPlan } from './plan.ts';

/** If `options.edges` is set, each missed remark is also reported as a warning. */
export function emitPlanRemarks(func: Func, plan: BailoutPlan, context: PassContext<PruneOptions>): void {
  const { bailouts, removedBlocks, missedEdges, failure } = plan;
  const emitWarning = (reason: string): void => void (context.options.edges !== '' && context.emitWarning(reason));
  const functionFields = { weight: func.entryCount, anchor: func.entry };
  if (failure) {
    const { reason: description, ...failureFields } = failure;
    const reason = `${func.name} was not pruned: it has ${description}.`;
    context.emitRemark(func.name, { kind: 'missed', ...failureFields, reason, ...functionFields });
    return emitWarning(reason);
  }
  if (bailouts.length > 0) {
    const reason = `Moved ${removedBlocks.length} of ${func.blocks.length} blocks from the hot version to a continuation.`;
    context.emitRemark(func.name, {
      kind: 'applied',
      code: 'pruned',
      reason,
      value: removedBlocks.length,
      ...functionFields,
    });
  }
  for (const edge of bailouts) {
    const reason = `${formatEdge(edge)} was converted to a bailout.`;
    context.emitRemark(func.name, { kind: 'applied', code: 'bailout', reason, ...getEdgeRemarkFields(edge) });
  }
  for (const [edge, { code, reason: description, blocker }] of missedEdges) {
    const reason = `${formatEdge(edge)} was not converted to a bailout: it reaches ${description}.`;
    context.emitRemark(func.name, { kind: 'missed', code, reason, blocker, ...getEdgeRemarkFields(edge) });
    emitWarning(reason);
  }
}

function formatEdge({ from, to, count }: Edge): string {
  const countText = Number.isNaN(count) ? '' : `, taken ${Math.round(count)} of ${Math.round(from.count)} times,`;
  return `The edge from ${from.label} to ${to.label}${countText}`;
}

function getEdgeRemarkFields({ from }: Edge): { weight: number; anchor: Edge['from'] } {
  return { weight: from.count, anchor: from };
}
