import type { Input } from '../../../shared/api/index.ts';
import type { PreviewOutcome, StepOutcome } from '../../../shared/api/steps.ts';
import type { PassTiming, StepRequest } from '../../../shared/pass-description.ts';
import type { Remark } from '../../../shared/remark.ts';
import type { Module } from '../../core/ir/module.ts';
import { executeStep } from '../../services/optimize.ts';
import { withCancellationPoints, type TaskContext } from '../../services/task-context.ts';
import type { Workspace } from '../workspace.ts';

export interface Preview {
  module: Module;
  /** Names of the functions that the step adds, changes or removes. */
  changed: Set<string>;
  remarks: Remark[];
  warnings: string[];
  timings: PassTiming[];
}

/** Runs `request` on the revision at `step` without saving. `applyStep` reuses the cached result. */
export function runPreview(
  workspace: Workspace,
  step: number,
  request: StepRequest,
  context: TaskContext = {},
  { verifyEach = false } = {},
): Preview {
  return workspace.getOrCompute(step, ['preview', request, verifyEach], () => {
    const warnings: string[] = [];
    const warn = (message: string): void => void warnings.push(message);
    const timings: PassTiming[] = [];
    const instrumentation = { verifyEach, onTimings: (entries: PassTiming[]) => timings.push(...entries) };
    const { after, changed, remarks } = executeStep(
      workspace.getRevision(step),
      request,
      { ...withCancellationPoints(context), warn },
      { instrumentation },
    );
    return { module: after, changed: new Set(changed), remarks, warnings, timings };
  });
}

export function previewStep(
  workspace: Workspace,
  { step, request, verifyEach }: Input<'previewStep'>,
  context: TaskContext = {},
): PreviewOutcome {
  const preview = runPreview(workspace, step, request, context, { verifyEach });
  return { ...summarizePreview(preview), timings: preview.timings };
}

export function summarizePreview({ module, changed, remarks, warnings }: Preview): StepOutcome {
  const appliedCount = remarks.filter(({ kind }) => kind === 'applied').length;
  const missedCount = remarks.length - appliedCount;
  return {
    hasChanges: module.getChanges().length > 0,
    changedFunctionCount: changed.size,
    appliedCount,
    missedCount,
    warnings,
  };
}

export function formatHottestRemarks({ remarks }: Preview, maxCount: number): string[] {
  return remarks
    .toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0))
    .slice(0, maxCount)
    .map((remark) => `${remark.pass}${remark.function && ` in ${remark.function}`}: ${remark.reason}`);
}
