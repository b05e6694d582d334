import { formatPlural } from '../../../../../shared/plural.ts';
import { InputError, UsageError } from '../../../../core/errors.ts';
import type { LlvmModule } from '../../module.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { FunctionInfo } from '../../../../core/ir/module.ts';
import { getFunctionAttributes } from '../../transform/function-attributes.ts';
import type { ModulePass, PassContext } from '../../../../core/pass/pass.ts';
import { PRUNE_OPTIONS, type PruneOptions } from './options.ts';
import { removeCodeAfterNoreturn, canHaveCodeAfterNoreturn } from './noreturn-calls.ts';
import { planBailouts } from './plan.ts';
import { emitPlanRemarks } from './remarks.ts';
import { splitAtBailouts } from './split.ts';

type Context = PassContext<PruneOptions, LlvmModule>;

export const prunePass: ModulePass<PruneOptions, LlvmModule> = {
  scope: 'module',
  name: 'prune',
  summary: 'Move cold code to a continuation behind bailouts, and remove code after noreturn calls',
  options: PRUNE_OPTIONS,
  supportsBlockSelection: true,
  run(context) {
    const { module, options, onlyFunction } = context;
    if (options.edges !== '' && onlyFunction === null) {
      throw new UsageError('prune.edges applies to one function. Specify it with --function.');
    }
    if (options.edges === '' && !module.listFunctions().some((info) => info.entryCount >= 0)) {
      const reason = `${module.fileName} has no profile, so prune only removes code after noreturn calls. Attach or record a profile first.`;
      context.emitWarning(reason);
      context.emitRemark(onlyFunction ?? '', { kind: 'missed', code: 'no-profile', reason, weight: NaN });
    }
    const targets = context.getTargetFunctions();
    targets.forEach((info, index) => {
      context.reportProgress(index, targets.length);
      pruneFunction(info, context);
    });
  },
};

function pruneFunction({ name, entryCount, blockCount }: FunctionInfo, context: Context): void {
  const { module, options } = context;
  const canBailOut = options.edges !== '' || (entryCount > 0 && blockCount > 1);
  const func = canBailOut || canHaveCodeAfterNoreturn(module, name) ? context.tryLoadFunction(name) : null;
  if (!func) return;
  const explicitEdges = options.edges === '' ? undefined : parseEdgeList(module, func, options.edges);
  const canTruncate = !context.blockLabels && !getFunctionAttributes(module, func).has('optnone');
  let changed = canTruncate && removeCodeAfterNoreturn(module, func, context);
  if (canBailOut) context.getAnalyses(func).ensureCounts();
  if (canBailOut && (context.onlyFunction !== null || checkFunctionHot(func, context))) {
    const candidateBlocks = func.blocks.filter((block) => context.isBlockInScope(block));
    const plan = planBailouts(module, func, { ...options, explicitEdges, candidateBlocks });
    emitPlanRemarks(func, plan, context);
    if (plan.liveState) module.save(splitAtBailouts(module, func, plan.liveState, plan.removedBlocks));
    changed ||= plan.liveState !== null;
  }
  if (changed) module.save(func);
}

function checkFunctionHot(func: Func, context: Context): boolean {
  const value = Math.round(func.blocks.reduce((maxCount, { count }) => Math.max(maxCount, count), 0));
  const threshold = context.module.profileThresholds.hot;
  if (value >= threshold) return true;
  const reason = `The function is not hot: its hottest block ran ${formatPlural(value, 'time')}, below the hot count threshold of ${threshold}.`;
  const remarkFields = { reason, weight: func.entryCount, value, threshold, anchor: func.entry };
  context.emitRemark(func.name, { kind: 'missed', code: 'not-hot', ...remarkFields });
  return false;
}

/** Parses `list`, of the form `from>to,from>to`. */
function parseEdgeList(module: LlvmModule, func: Func, list: string): Set<Edge> {
  const blocks = new Map(func.blocks.map((block) => [block.label, block]));
  const resolveEdges = (item: string): Edge[] => {
    const labels = item.split('>').map((label) => label.trim().replace(/^%/, ''));
    if (labels.length !== 2) throw new UsageError(`prune.edges expects comma-separated from>to pairs, got "${item}".`);
    const [from, to] = labels;
    const successors = blocks.get(from)?.successors;
    const edges = successors?.filter((edge) => edge.to.label === to) ?? [];
    if (edges.length > 0) return edges;
    const successorLabels = [...new Set(successors?.map((edge) => edge.to.label))].join(', ') || 'none';
    throw new InputError({
      file: module.fileName,
      cause: `${func.name} has no edge from ${from} to ${to}`,
      hint: successors ? `Successors of block ${from}: ${successorLabels}.` : 'List its blocks with `hotbench graph`.',
    });
  };
  return new Set(list.split(',').flatMap(resolveEdges));
}
