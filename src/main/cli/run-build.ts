import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Progress } from '../../shared/api/call.ts';
import { DEFAULT_BUDGET_SECONDS, type BuildResult, type ProjectCommands } from '../../shared/project.ts';
import { describeTrial } from '../../shared/search-summary.ts';
import { InputError, UsageError } from '../core/errors.ts';
import { isDirectory, writeOutput } from '../platform/files.ts';
import { renderBuildReport } from '../report/build-page.ts';
import { toBinarySources } from '../services/assembly/profiled-binaries.ts';
import { buildProject } from '../services/project/build-project.ts';
import {
  CONFIGURATION_FILE_NAME,
  detectBuildSystem,
  readProjectConfiguration,
} from '../services/project/configuration.ts';
import { readProjectRecipe } from '../services/project/project-steps.ts';
import { serializeRecipe } from '../services/recipe.ts';
import { buildReportTime } from '../services/samples/report.ts';
import { computeProfileBreakdown, type TimeProfile } from '../services/samples/time-profile.ts';
import type { TaskContext } from '../services/task-context.ts';
import type { StoredBuildRequest } from '../workbench/projects/build.ts';
import { formatBuildResult } from './build-summary.ts';
import type { BuildFlags } from './build.ts';
import { escapeControlCharacters, printWarning } from './messages.ts';
import { serializeBuildResult } from './serializers/build.ts';
import { formatJson } from './serializers/json.ts';
import { runInterruptible } from './subprocess.ts';
import { withWorkspace } from './workspace.ts';
import { clearProgress, showProgress } from './progress.ts';

export async function runBuildCommand(flags: BuildFlags): Promise<void> {
  const directory = process.cwd();
  const { 'save-recipe': saveRecipe, ...configuration } = await readProjectConfiguration(directory);
  const options = { ...configuration, saveRecipe, ...flags };
  const commands = resolveCommands(directory, options);
  // Validate before the build, which may be slow.
  for (const file of [options.report, options.saveRecipe]) {
    if (file === undefined || isDirectory(path.dirname(file))) continue;
    throw new InputError({ file, cause: 'there is no such directory', hint: 'Check the path.' });
  }
  const recipe = await readProjectRecipe(directory, options.recipe);
  let timeProfile: TimeProfile | undefined;
  const request = {
    onTimeProfile: (profile: TimeProfile) => void (timeProfile = profile),
    directory,
    commands,
    budgetSeconds: options.budget ?? DEFAULT_BUDGET_SECONDS,
    permissions: options.allow ?? [],
    initialSteps: recipe.steps,
    options: recipe.options,
    replacesHistory: options.recipe !== undefined,
  };
  const result = await runInterruptible(async (context) => {
    try {
      const progress = createProgressPrinter();
      return await runBuild(request, options.workspace, {
        signal: context.signal,
        runTerminable: context.runTerminable,
        progress,
      });
    } finally {
      if (context.signal.aborted) console.error('hotbench: interrupted. The tree holds no instrumented binary.');
    }
  });
  result.warnings.forEach((warning) => printWarning(warning));
  const breakdown = timeProfile && computeProfileBreakdown(timeProfile);
  writeOutput(
    undefined,
    options.json ? formatJson(serializeBuildResult(result, breakdown)) : formatBuildResult(result, breakdown),
  );
  if (options.report !== undefined) await writeReport(options.report, result, timeProfile);
  if (options.saveRecipe !== undefined) writeRecipe(options.saveRecipe, result);
}

async function writeReport(file: string, result: BuildResult, timeProfile: TimeProfile | undefined): Promise<void> {
  const description = 'The workload on the optimized build, before any search.';
  const time = await runInterruptible(
    async (context) =>
      timeProfile && buildReportTime(timeProfile.profile, toBinarySources(timeProfile), description, context),
  );
  writeOutput(file, renderBuildReport(result, time));
}

async function runBuild(
  request: StoredBuildRequest,
  workspacePath: string | undefined,
  context: TaskContext,
): Promise<BuildResult> {
  if (workspacePath === undefined) return buildProject({ ...request, getSteps: () => request.initialSteps }, context);
  const { buildAndStoreProject } = await import('../workbench/projects/build.ts');
  const { result } = await withWorkspace({ workspace: workspacePath, create: true }, (workspace) =>
    buildAndStoreProject(workspace, request, context),
  );
  return result;
}

/** A recipe with no step and no option builds PGO with LTO. */
function writeRecipe(file: string, { artifacts, installedVariant, options }: BuildResult): void {
  const isInstalled = installedVariant === 'hotbench';
  if (installedVariant === 'plain')
    printWarning(`${file} builds PGO with LTO, which was slower than the project's own build that is in the tree.`);
  const [steps = [], ...otherSteps] = artifacts
    .filter(({ status }) => status === 'optimized' && isInstalled)
    .map((artifact) => artifact.steps);
  if (otherSteps.some((other) => !isDeepStrictEqual(other, steps))) {
    const cause = "the workspace's modules have different steps, and a recipe holds one list";
    throw new InputError({ file, cause, hint: "Save each module's recipe in the app." });
  }
  writeOutput(
    file,
    serializeRecipe({ format: 'llvm', steps, buildOptions: isInstalled && options.length > 0 ? options : undefined }),
  );
}

function resolveCommands(
  directory: string,
  { build, train, profile, binary, check, bench }: BuildFlags,
): ProjectCommands {
  if (train === undefined && profile === undefined) {
    throw new UsageError(
      `Give the command that runs a typical workload, with --train or in ${CONFIGURATION_FILE_NAME}, or its samples with --profile.`,
    );
  }
  const buildCommand = build ?? detectBuildSystem(directory)?.build;
  if (buildCommand === undefined) {
    throw new UsageError(
      'This directory has no Make, autotools, CMake, Meson or Cargo project. Give the build command with --build.',
    );
  }
  if (build === undefined) console.error(`hotbench: building with: ${buildCommand}`);
  return { build: buildCommand, train, profile, binary, check, bench };
}

/** Writes the commands' output to stderr, so that stdout contains only the result. */
function createProgressPrinter(): (progress: Progress) => void {
  const printedLabels = new Set<string>();
  const printedTrialIndexes = new Set<number>();
  return ({ label, fraction, output, trials = [] }) => {
    for (const [index, trial] of trials.entries()) {
      if (trial.status === 'running' || printedTrialIndexes.has(index)) continue;
      printedTrialIndexes.add(index);
      clearProgress();
      console.error(`hotbench:   ${escapeControlCharacters(`${trial.title}: ${describeTrial(trial)}`)}`);
    }
    if (output !== undefined) return void process.stderr.write(output);
    if (process.stderr.isTTY && fraction !== null) return showProgress({ label, fraction });
    const stage = label.replace(/ round \d+$/, '');
    if (printedLabels.has(stage)) return;
    printedLabels.add(stage);
    clearProgress();
    console.error(`hotbench: ${escapeControlCharacters(stage)}`);
  };
}
