import path from 'node:path';
import { join } from 'shlex';
import type { StoredMeasurement } from '../../shared/api/programs.ts';
import type { StepSummary } from '../../shared/api/steps.ts';
import { DEFAULT_MEASURE_SECONDS, type TimingComparison } from '../../shared/measurement.ts';
import { formatPlural } from '../../shared/plural.ts';
import { formatStepSettings, formatStepTitle } from '../../shared/step-title.ts';
import { computeGraphStats } from '../core/view/graph-diff.ts';
import { formatUnifiedDiff } from '../core/view/unified-diff.ts';
import { writeOutput } from '../platform/files.ts';
import { resolveFunctionName } from '../services/function-names.ts';
import { listMeasurements, measureStep } from '../workbench/experiments/measure-step.ts';
import {
  addBranch,
  assertBranchNameUnused,
  listBranches,
  removeBranch,
  renameBranch,
} from '../workbench/history/branches.ts';
import { findBranch, findRevision } from '../workbench/history/find.ts';
import { exportRecipe, readRecipe } from '../workbench/history/reports.ts';
import { moveHead } from '../workbench/history/steps.ts';
import type { findModule } from '../workbench/profiles/find.ts';
import { estimateDiff } from '../workbench/queries/estimates.ts';
import { diffFunctions, diffTexts } from '../workbench/queries/diffs.ts';
import type { Workspace } from '../workbench/workspace.ts';
import { withTrustedFlags } from './input.ts';
import { printMeasurement, type MeasurementFlags } from './measure.ts';
import { escapeControlCharacters, printWarning } from './messages.ts';
import { buildStepRequest, type StepFlags } from './optimize.ts';
import { writeModule } from './output.ts';
import { serializeBranch } from './serializers/history.ts';
import { formatJson } from './serializers/json.ts';
import { runInterruptible, type ProgramFlags } from './subprocess.ts';
import { formatTextTable } from './text-table.ts';
import type { WorkspaceFlags } from './workspace.ts';

export interface HistoryFlags extends WorkspaceFlags, StepFlags, MeasurementFlags, ProgramFlags {
  from?: string;
  output?: string;
  saveRecipe?: string;
  runCommands?: boolean;
}

interface Invocation {
  workspace: Workspace;
  module: ReturnType<typeof findModule>;
  args: string[];
  flags: HistoryFlags;
}

export function printHistory({ workspace, module, flags }: Invocation): void {
  const branches = listBranches(workspace, { module: module.id });
  const measurements = listMeasurements(workspace, { module: module.id });
  const revisionNames = new Map(
    branches.toReversed().flatMap(({ name, steps }) => steps.map(({ id }, index) => [id, `${name}:${index}`] as const)),
  );
  if (flags.json) {
    const json = branches.map((branch) => serializeBranch(branch, module, measurements, revisionNames));
    return writeOutput(undefined, formatJson(json));
  }
  const formatMeasurementLine = (row: StoredMeasurement): string =>
    `        ${formatTiming(row, row.metric, revisionNames.get(row.baseline))}`;
  const lines = branches.flatMap(({ id, name, steps, buildTiming }) => [
    `${id === module.branchId ? '*' : ' '} ${name}${buildTiming ? `, last built: ${formatTiming(buildTiming, 'time', "the project's own flags")}` : ''}`,
    ...steps.flatMap((step, index) => [
      `  ${id === module.branchId && step.id === module.head ? '*' : ' '} ${index}: ${formatStepSummary(step)}`,
      ...measurements.filter((measurement) => measurement.step === step.id).map(formatMeasurementLine),
    ]),
  ]);
  printLines([`module ${module.id}: ${module.name}`, ...lines]);
}

export async function addNamedBranch({ workspace, module, args: [name], flags }: Invocation): Promise<void> {
  assertBranchNameUnused(workspace.store, module.id, name);
  const parent = findRevision(workspace, module, flags.from ?? '0').step;
  const requests =
    flags.recipe === undefined
      ? [await buildStepRequest(workspace.getRevision(parent), flags)].filter(({ passes }) => passes.length > 0)
      : await readRecipe(workspace, { module: module.id, path: flags.recipe });
  const branch = await runInterruptible(async (context) =>
    addBranch(workspace, { module: module.id, name, requests, parent }, context),
  );
  for (const warning of [...branch.warnings, ...branch.skippedSteps.map(({ reason }) => reason)])
    printWarning(escapeControlCharacters(warning));
  printLines([`branch ${branch.name}: ${formatPlural(requests.length - branch.skippedSteps.length, 'step')} added`]);
}

export function switchRevision({ workspace, module, args: [revision] }: Invocation): void {
  moveHead(workspace, findRevision(workspace, module, revision));
}

export function renameNamedBranch({ workspace, module, args: [branch, name] }: Invocation): void {
  renameBranch(workspace, { branch: findBranch(workspace, module, branch).id, name });
}

export function deleteNamedBranch({ workspace, module, args: [branch] }: Invocation): void {
  removeBranch(workspace, { branch: findBranch(workspace, module, branch).id });
}

export function printDiff({ workspace, module, args, flags }: Invocation): void {
  const [before, after] = args.map((revision) => ({ step: findRevision(workspace, module, revision).step }));
  const { rows, totalCount } = diffFunctions(workspace, { before, after });
  if (flags.function !== undefined) {
    const name =
      rows.find((row) => row.name === flags.function)?.name ??
      resolveFunctionName(workspace.getRevision(after.step), flags.function);
    return writeOutput(undefined, formatUnifiedDiff(diffTexts(workspace, { before, after, name }), args[0], args[1]));
  }
  if (totalCount === 0) return printLines(['No function differs.']);
  const table = rows.map(({ name, displayName, status }) => {
    const stats = [before, after].map(({ step }) => computeGraphStats(workspace.getFunctionWithCounts(step, name)));
    const changes = (['blockCount', 'instructionCount', 'dynamicBranchCount'] as const).map((key) =>
      stats.map((side) => side[key] ?? 'unknown').join(' -> '),
    );
    return [...changes, status, escapeControlCharacters(displayName)];
  });
  const header = ['blocks', 'instructions', 'executed branches (estimate)', 'status', 'function'];
  writeOutput(undefined, formatTextTable([header, ...table]));
  if (totalCount > rows.length) printLines([`And ${totalCount - rows.length} colder functions.`]);
}

export async function measureRevisions({ workspace, module, args, flags }: Invocation): Promise<void> {
  const [before, after, ...programArguments] = args;
  const [baseline, step] = [before, after].map((revision) => findRevision(workspace, module, revision).step);
  const { metric, maxSeconds = DEFAULT_MEASURE_SECONDS, ignoreOutput = false } = flags;
  const runConfiguration = {
    args: join(programArguments),
    linkFlags: join(flags.link ?? []),
    buildFlags: join(flags.buildFlags ?? []),
    environment: join(Object.entries(flags.env ?? {}).map((variable) => variable.join('='))),
    directory: path.resolve(flags.cwd ?? '.'),
    input: flags.input === undefined ? '' : path.resolve(flags.input),
  };
  const request = { step, baseline, runConfiguration, metric, maxSeconds, ignoreOutput };
  const measurement = await runInterruptible((context) =>
    measureStep(workspace, request, withTrustedFlags(context, flags)),
  );
  const estimate = estimateDiff(workspace, { before: { step: baseline }, after: { step } });
  await printMeasurement(measurement, before, after, flags, estimate);
}

export async function exportRevision({ workspace, module, args, flags }: Invocation): Promise<void> {
  const step = args.length > 0 ? findRevision(workspace, module, args[0]).step : module.head;
  if (flags.saveRecipe === undefined) await writeModule(flags.output, workspace.getRevision(step));
  else exportRecipe(workspace, { step, path: flags.saveRecipe });
}

function formatTiming({ result, ratio, interval }: TimingComparison, metric: string, baseline?: string): string {
  const range = interval.map((bound) => bound.toFixed(3)).join(' to ');
  return `${result} against ${baseline}: ${metric} × ${ratio.toFixed(3)} (${range})`;
}

function formatStepSummary(step: StepSummary): string {
  if (!step.request) return formatStepTitle(step);
  const changes = `${formatPlural(step.changedFunctionCount, 'function')} changed`;
  return `${[formatStepTitle(step), ...formatStepSettings(step.request)].join(' ')} (${changes})`;
}

function printLines(lines: string[]): void {
  writeOutput(undefined, lines.map((line) => `${escapeControlCharacters(line)}\n`).join(''));
}
