import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { estimateCodeSize } from '../../transform/code-size.ts';
import { simplifyFunction } from '../../transform/simplify/index.ts';
import { removeUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import { canRestructureCfg } from '../hot-functions.ts';
import { estimateMerging, type GainModel } from './cost-model.ts';
import { mergeColdBranchChains } from './cold-branch-chains.ts';
import { findLoopScopes } from './loop-scopes.ts';
import type { ChrContext } from './options.ts';
import { findPathScopes } from './path-scopes.ts';
import { computeJointProbability, type ChrScope } from './scope.ts';
import { versionScope } from './version-scope.ts';
import { formatProbability, FunctionAnalyses } from './function-analyses.ts';

/** Each phase returns the blocks that it modified. */
const PHASES: ((analyses: FunctionAnalyses) => Block[])[] = [
  (analyses) => (analyses.gainModel.mergesColdBranches ? mergeColdBranchChains(analyses) : []),
  (analyses) =>
    applyScopes(analyses, analyses.context.options.loops && analyses.hasHotCycle() ? findLoopScopes(analyses) : []),
  (analyses) => applyScopes(analyses, findPathScopes(analyses)),
];

/** Runs control height reduction on `func`. Returns whether `func` changed. */
export function reduceControlHeight(func: Func, context: ChrContext, gainModel: GainModel): boolean {
  const { module } = context;
  if (!canRestructureCfg(func, context)) return false;
  let analyses: FunctionAnalyses | null = null;
  let changed = false;
  for (const phase of PHASES) {
    analyses ??= new FunctionAnalyses(func, context, gainModel);
    const modifiedBlocks = phase(analyses);
    if (modifiedBlocks.length === 0) continue;
    removeUnreachableBlocks(func);
    simplifyFunction(module, func, { blocks: modifiedBlocks });
    analyses.cache.invalidate();
    analyses = null;
    changed = true;
  }
  return changed;
}

function applyScopes(analyses: FunctionAnalyses, scopes: ChrScope[]): Block[] {
  for (const scope of scopes) emitScopeRemark(analyses, scope);
  // Reverse order: a merged test uses only earlier values, so SSA repair for earlier scopes also updates its operands.
  return scopes.reverse().flatMap((scope) => versionScope(analyses.context.module, analyses.func, scope));
}

function emitScopeRemark(analyses: FunctionAnalyses, scope: ChrScope): void {
  const { conditions, count } = scope;
  const blockLabels = [...new Set(conditions.map(({ conditional }) => conditional.parent.label))].join(', ');
  const conditionsText = `${conditions.length} biased condition${conditions.length > 1 ? 's' : ''} (in ${blockLabels})`;
  const testText = `one test with a pass probability of ${formatProbability(computeJointProbability(conditions))}`;
  const gain = analyses.computeGain(conditions);
  analyses.emitRemark({
    kind: 'applied',
    code: 'entry' in scope ? 'hoisted-from-loop' : 'merged',
    reason:
      'entry' in scope
        ? `Hoisted ${conditionsText} out of the loop into ${testText}.`
        : `Merged ${conditionsText} into ${testText}.`,
    value: gain,
    threshold: analyses.getMinGain('entry' in scope ? 'loop' : 'path', count),
    weight: count * gain,
    estimate: { ...estimateMerging(conditions, count), codeGrowth: estimateCodeSize([...scope.blocks.keys()]) },
    anchor: conditions[0].conditional,
  });
}
