import type { FunctionRow } from '../../../shared/api/functions.ts';
import { computeDynamicInstructionCount } from '../../core/analysis/counts.ts';
import type { Func } from '../../core/ir/function.ts';
import { selectFunctionsChangedThroughStep } from '../../store/changes.ts';
import { selectFunctionCounts } from '../../store/function-counts.ts';
import { selectModuleOfStep } from '../../store/modules.ts';
import { compareByHotness, computeFunctionHotness } from '../../services/ranking.ts';
import type { Workspace } from '../workspace.ts';

/** Returns the functions at `step`, hottest first. Unchanged functions use stored counts and are not parsed. */
export function getRankedFunctions(workspace: Workspace, step: number): readonly FunctionRow[] {
  return workspace.getOrCompute(step, ['ranking'], () => {
    const { store } = workspace;
    const module = workspace.getRevision(step);
    const { profileId } = selectModuleOfStep(store, step);
    const storedCounts = new Map(
      (profileId === null ? [] : selectFunctionCounts(store, profileId)).map((row) => [row.name, row]),
    );
    const changedNames = new Set(selectFunctionsChangedThroughStep(store, step));
    let hottest: { func: Func; weight: number } | undefined;
    const retainHottest = (func: Func): void => {
      const weight = computeDynamicInstructionCount(func);
      if (weight > (hottest?.weight ?? 0)) hottest = { func, weight };
    };
    const functionWeights = module.listFunctions().map((info) => {
      const counts = changedNames.has(info.name) ? undefined : storedCounts.get(info.name);
      return counts
        ? { ...counts, blockCount: info.blockCount }
        : computeFunctionHotness(module, info, undefined, retainHottest);
    });
    // The function on display is usually the hottest one, which then needs no second parse.
    if (hottest) workspace.cacheFunction(step, hottest.func);
    const totalWeight = functionWeights.reduce((sum, { weight }) => sum + (weight ?? 0), 0);
    return functionWeights.sort(compareByHotness).map((row) => ({
      ...row,
      fraction: row.weight === null ? null : row.weight / (totalWeight || 1),
      changed: changedNames.has(row.name),
    }));
  });
}
