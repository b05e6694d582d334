import type { StepRequest } from '../../../shared/pass-description.ts';
import { UsageError, assertDefined } from '../errors.ts';
import { findFunction } from '../ir/find-function.ts';
import type { Module } from '../ir/module.ts';
import { VerificationError } from '../ir/verifier.ts';
import { StepContext, type StepObserver, type StepState } from './context.ts';
import { PassRunner } from './instrumentation.ts';
import { resolveOptions } from './options.ts';
import type { FunctionPass, Pass, PassTable } from './pass.ts';

interface ScheduledPass<P extends Pass = Pass> {
  pass: P;
  context: StepContext;
}

/** Finds the pass `name` in `table`. Its options are those of `owner`: its pipeline if it is a member, else itself. */
export function findPass(table: PassTable, name: string): { pass: Pass; owner: Pass } | undefined {
  return table.passes
    .flatMap((owner) => [owner, ...(owner.members ?? [])].map((pass) => ({ pass, owner })))
    .find(({ pass }) => pass.name === name);
}

/** Runs the passes of `request`, which must be in `table`, on a fork of `inputModule`. Returns the fork. */
export function runPasses(table: PassTable, inputModule: Module, request: StepRequest, observer: StepObserver): Module {
  try {
    return runOnFork(table, inputModule, request, observer);
  } catch (error) {
    // Passes are deterministic, so a second run throws a `PassError` that names the first pass with invalid output.
    if (error instanceof VerificationError) runOnFork(table, inputModule, request, { verifyEach: true });
    throw error;
  }
}

function runOnFork(table: PassTable, inputModule: Module, request: StepRequest, observer: StepObserver): Module {
  const module = inputModule.fork();
  const runner = new PassRunner(module, observer);
  const onlyFunction = request.function === undefined ? null : findFunction(module, request.function).name;
  const blockLabels = request.blocks ? validateBlockLabels(module, onlyFunction, request.blocks) : null;
  const step: StepState = { module, observer, runner, onlyFunction, blockLabels, releasedFunctions: new Map() };
  const batch: ScheduledPass<FunctionPass>[] = [];
  for (const { pass, context } of request.passes.flatMap((name) => schedulePass(table, name, request, step) ?? [])) {
    if (pass.scope === 'function') batch.push({ pass, context });
    if (pass.scope === 'module' || module.finishPass) runBatch(batch.splice(0), step);
    if (pass.scope === 'module') runner.runOnModule(pass.name, () => pass.run(context));
    module.finishPass?.(pass.name);
  }
  runBatch(batch, step);
  observer.onTimings?.(runner.getTimings());
  return module;
}

/** Returns null, after a warning, if the pass needs a profile that the module lacks. */
function schedulePass(table: PassTable, name: string, request: StepRequest, step: StepState): ScheduledPass | null {
  const { module, onlyFunction, blockLabels } = step;
  const { pass, owner } = assertDefined(findPass(table, name), `pass ${name}`);
  if (blockLabels && !pass.supportsBlockSelection)
    throw new UsageError(`${name} cannot be limited to a set of blocks.`);
  const context = new StepContext(step, name, resolveOptions(owner, request.settings ?? {}));
  const { needsProfile } = pass;
  const hasProfile = (): boolean => module.listFunctions().some((info) => info.entryCount >= 0);
  if (!needsProfile || hasProfile() || (needsProfile !== true && !needsProfile(context))) return { pass, context };
  const reason = `${name} requires a profile, but ${module.fileName} has none. Attach or record one first.`;
  context.emitWarning(reason);
  context.emitRemark(onlyFunction ?? '', { kind: 'missed', code: 'no-profile', reason, weight: NaN });
  return null;
}

function validateBlockLabels(module: Module, onlyFunction: string | null, blockLabels: readonly string[]): Set<string> {
  if (onlyFunction === null) throw new UsageError('A block selection requires --function.');
  const existingLabels = new Set(module.load(onlyFunction).blocks.map(({ label }) => label));
  const unknownLabel = blockLabels.find((label) => !existingLabels.has(label));
  if (unknownLabel === undefined) return new Set(blockLabels);
  throw new UsageError(`${onlyFunction} has no block "${unknownLabel}". List its blocks with \`hotbench graph\`.`);
}

function runBatch(batch: ScheduledPass<FunctionPass>[], { module, runner, observer }: StepState): void {
  if (batch.length === 0) return;
  const passNames = batch.map(({ pass }) => pass.name).join(', ');
  const targets = batch[0].context.getTargetFunctions();
  targets.forEach((info, index) => {
    observer.onProgress?.(passNames, index, targets.length);
    const selectedPasses = runner.measureTime('(prefilter)', () =>
      batch.filter(({ pass, context }) => pass.shouldRunOn?.(info, context) ?? true),
    );
    if (selectedPasses.length === 0) return;
    const func = runner.measureTime('(parse)', () => selectedPasses[0].context.tryLoadFunction(info.name));
    if (!func) return;
    if (observer.onInputFunction && module.isUnchanged?.(info.name)) {
      runner.getAnalyses(func).ensureCounts();
      observer.onInputFunction(func);
    }
    let changed = false;
    for (const { pass, context } of selectedPasses)
      changed = runner.runOnFunction(pass.name, [], func, () => pass.run(func, context)) || changed;
    if (changed) runner.measureTime('(verify and print)', () => module.save(func));
  });
}
