import type { StepRequest } from '../../shared/pass-description.ts';
import type { Remark } from '../../shared/remark.ts';
import { InputError, UsageError } from '../core/errors.ts';
import type { Change, Module } from '../core/ir/module.ts';
import { runStep } from './run-step.ts';
import type { InputFile } from '../formats/format.ts';
import { DEFAULT_PIPELINES, openModule } from '../formats/registry.ts';
import type { Recipe } from './recipe.ts';
import type { TaskContext } from './task-context.ts';
import type { InstrumentationOptions } from '../core/pass/instrumentation.ts';
import { summarizeFunction, type FunctionSummary } from './function-summary.ts';

export interface OptimizeRequest {
  /** Run in order. Default: one step with the default pipeline of the module's format. */
  steps?: readonly StepRequest[];
  /** False skips the cost of formatting remarks. Default: true. */
  collectRemarks?: boolean;
  /** True fills `StepResult.inputSummaries`, which spares a report from parsing those functions again. */
  collectSummaries?: boolean;
  instrumentation?: InstrumentationOptions;
  /** If given, a step that names a missing function or block is skipped and reported here, instead of throwing. */
  onSkip?(stepIndex: number, reason: string): void;
}

export interface OptimizeResult {
  /** The revision after the last step. */
  output: Module;
  steps: StepResult[];
}

export interface StepResult {
  request: StepRequest;
  /** The resulting revision. */
  after: Module;
  /** Names of the functions that the step changed, added or removed. */
  changed: string[];
  remarks: Remark[];
  /** By name, for some of the functions before the step. */
  inputSummaries?: ReadonlyMap<string, FunctionSummary>;
}

/** Builds each revision from `input` and the accumulated changes, as a workspace does, so the output is identical. */
export function optimizeModule(
  input: Module,
  request: OptimizeRequest = {},
  context: TaskContext = {},
): OptimizeResult {
  const requests = request.steps ?? [{ passes: getDefaultPasses(input) }];
  let accumulatedChanges: Change[] = [];
  let output = input;
  const steps = requests.flatMap((stepRequest, stepIndex) => {
    let step: StepResult;
    try {
      step = executeStep(output, stepRequest, context, request);
    } catch (error) {
      if (!request.onSkip || !(error instanceof UsageError || error instanceof InputError)) throw error;
      request.onSkip(stepIndex, error.message);
      return [];
    }
    accumulatedChanges = accumulatedChanges.concat(step.after.getChanges());
    output = requests.length === 1 ? step.after : input.fork(accumulatedChanges);
    return { ...step, after: output };
  });
  return { output, steps };
}

/** Optimizes the textual IR in `file` with the steps of `recipe`, or else with the default pipeline. */
export function optimizeIr(
  { file, recipe, collectRemarks }: { file: InputFile; recipe?: Recipe; collectRemarks?: boolean },
  context: TaskContext = {},
): { bytes: Buffer; remarks: Remark[] } {
  const input = openModule(file, { snapshot: recipe?.snapshot, warn: context.warn });
  const { output, steps } = optimizeModule(input, { steps: recipe?.steps, collectRemarks }, context);
  return { bytes: Buffer.concat([...output.write()]), remarks: steps.flatMap(({ remarks }) => remarks) };
}

export function getDefaultPasses({ format }: Module): string[] {
  return [...DEFAULT_PIPELINES[format]];
}

/** Runs one step on a fork of `before`. */
export function executeStep(
  before: Module,
  request: StepRequest,
  context: TaskContext = {},
  { collectRemarks = true, collectSummaries, instrumentation }: Omit<OptimizeRequest, 'steps'> = {},
): StepResult {
  const remarks: Remark[] = [];
  const inputSummaries = collectSummaries ? new Map<string, FunctionSummary>() : undefined;
  const after = runStep(before, request, {
    ...instrumentation,
    onInputFunction: inputSummaries && ((func) => inputSummaries.set(func.name, summarizeFunction(func))),
    onWarning: context.warn,
    onRemark: collectRemarks ? (remark) => remarks.push(remark) : undefined,
    onProgress: (pass, completedCount, totalCount) =>
      context.progress?.({ label: `Running ${pass}`, fraction: completedCount / totalCount }),
  });
  const changed = [...new Set(after.getChanges().flatMap((change) => change.function ?? []))];
  return { request, after, changed, remarks, inputSummaries };
}
