import type { Input } from '../../../shared/api/index.ts';
import type { StepSummary } from '../../../shared/api/steps.ts';
import { UsageError } from '../../core/errors.ts';
import { selectBranch, selectBranches } from '../../store/branches.ts';
import { selectStepsChangingFunction } from '../../store/changes.ts';
import { selectModule, selectModuleOfStep, updateHead } from '../../store/modules.ts';
import { selectStepIdsThroughStep, selectStepsThroughStep } from '../../store/steps.ts';
import type { Store } from '../../store/store.ts';
import { getShortName } from '../../services/function-names.ts';
import type { Workspace } from '../workspace.ts';

export function listSteps({ store }: Workspace, { module }: Input<'listSteps'>): StepSummary[] {
  return describeStepsThroughStep(store, selectBranch(store, selectModule(store, module).branchId).tip);
}

export function describeStepsThroughStep(store: Store, lastStep: number): StepSummary[] {
  return selectStepsThroughStep(store, lastStep).map((step) => ({
    ...step,
    functionDisplayName: step.request?.function && getShortName(step.request.function),
  }));
}

export function moveHead({ store }: Workspace, { step, branch }: Input<'moveHead'>): undefined {
  store.transaction(() => {
    const module = selectModuleOfStep(store, step);
    const candidateIds = selectBranches(store, module.id)
      .filter(({ tip }) => selectStepIdsThroughStep(store, tip).includes(step))
      .map(({ id }) => id);
    const branchId = branch ?? (candidateIds.includes(module.branchId) ? module.branchId : candidateIds[0]);
    if (!candidateIds.includes(branchId)) throw new UsageError(`Step ${step} is not on branch ${branchId}.`);
    updateHead(store, module.id, step, branchId);
  });
}

export function listStepsChangingFunction(
  { store }: Workspace,
  { step, name }: Input<'listStepsChangingFunction'>,
): number[] {
  return selectStepsChangingFunction(store, step, name);
}
