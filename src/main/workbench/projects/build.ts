import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Input } from '../../../shared/api/index.ts';
import type { ProjectBuild, ProjectSettings } from '../../../shared/api/projects.ts';
import { BUILD_OPTIONS, isCategoryAllowed, type BuildOption, type Permission } from '../../../shared/build-options.ts';
import type { StepRequest } from '../../../shared/pass-description.ts';
import type { ArtifactRecipe, ArtifactResult, BuildResult } from '../../../shared/project.ts';
import { InputError } from '../../core/errors.ts';
import { isDirectory, readInput } from '../../platform/files.ts';
import { formatSkippedStep } from '../../services/project/artifact-results.ts';
import { buildProject } from '../../services/project/build-project.ts';
import { readProjectConfiguration } from '../../services/project/configuration.ts';
import { readProjectRecipe } from '../../services/project/project-steps.ts';
import { DEFAULT_PROJECT_STEPS } from '../../services/project/run-passes.ts';
import type { TimeProfile } from '../../services/samples/time-profile.ts';
import type { TaskContext } from '../../services/task-context.ts';
import {
  insertExperiment,
  selectArtifacts,
  selectExperiments,
  selectProject,
  selectProjectByDirectory,
  upsertProject,
  type StoredExperiment,
} from '../../store/projects.ts';
import { runWithBatchedOutput } from '../batched-output.ts';
import { addBuildTimeProfile } from '../time/builds.ts';
import type { Workspace } from '../workspace.ts';
import { updateArtifactModule } from './artifact-modules.ts';
import { getArtifactRecipe, hasBuiltRecipe } from './recipes.ts';

export interface StoredBuildRequest extends ProjectSettings {
  /** The steps for an artifact that has no module. */
  initialSteps: readonly StepRequest[];
  /** If true, `initialSteps` also replace the history of each module. */
  replacesHistory?: boolean;
  onTimeProfile?(timeProfile: TimeProfile): void;
  /** As in `BuildRequest`. */
  options?: readonly BuildOption[];
}

/** The app's entry point. */
export async function runProjectBuild(
  workspace: Workspace,
  { project, shouldSearch, ...settings }: Input<'runProjectBuild'>,
  context: TaskContext = {},
): Promise<ProjectBuild> {
  const directory = typeof project === 'string' ? project : selectProject(workspace.store, project).directory;
  if (!isDirectory(directory)) {
    const hint = 'If the project has moved, open its new directory.';
    throw new InputError({ file: directory, cause: 'there is no such directory', hint });
  }
  const recipe = await readProjectRecipe(directory, (await readProjectConfiguration(directory)).recipe);
  const options = shouldSearch
    ? undefined
    : (findPreviousOptions(workspace, directory, settings.permissions) ?? recipe.options ?? []);
  return runWithBatchedOutput(context, (batchingContext) =>
    buildAndStoreProject(workspace, { ...settings, directory, initialSteps: recipe.steps, options }, batchingContext),
  );
}

/** Returns the allowed options of the project's newest build. If that was rejected, only those that its steps need. */
function findPreviousOptions(
  { store }: Workspace,
  directory: string,
  permissions: Permission[],
): BuildOption[] | undefined {
  const project = selectProjectByDirectory(store, fs.realpathSync(directory));
  const experiment = project && selectExperiments(store, project.id).at(0);
  return experiment?.result.options.filter((option) => {
    const { category } = BUILD_OPTIONS[option];
    const isInstalled = experiment.result.installedVariant === 'hotbench';
    return isInstalled ? isCategoryAllowed(category, permissions) : category === 'passes';
  });
}

/** Builds each artifact with the history of its module, then stores the settings, the modules and the experiment. */
export async function buildAndStoreProject(
  workspace: Workspace,
  request: StoredBuildRequest,
  context: TaskContext = {},
): Promise<ProjectBuild> {
  const { store } = workspace;
  const { commands, budgetSeconds, permissions, initialSteps, replacesHistory } = request;
  const directory = fs.realpathSync(request.directory);
  const storedProject = selectProjectByDirectory(store, directory);
  const storedArtifacts = storedProject && !replacesHistory ? selectArtifacts(store, storedProject.id) : [];
  const previousBuild = storedProject && selectExperiments(store, storedProject.id).at(0);
  const histories = new Map(
    storedArtifacts.map((artifact) => [
      artifact.name,
      getStoredSteps(getArtifactRecipe(store, artifact), previousBuild),
    ]),
  );
  const getSteps = (name: string): readonly StepRequest[] => histories.get(name) ?? initialSteps;
  let timeProfile: TimeProfile | undefined;
  const onTimeProfile = (profile: TimeProfile): void => request.onTimeProfile?.((timeProfile = profile));
  const result = await buildProject({ ...request, directory, getSteps, onTimeProfile }, context);

  const project = store.transaction(() => upsertProject(store, { directory, commands, budgetSeconds, permissions }));
  const recipes: ArtifactRecipe[] = [];
  for (const artifactResult of result.artifacts) {
    const { name, modulePath, steps } = artifactResult;
    if (modulePath === null) continue;
    const file = await readInput(modulePath);
    const builtArtifact = { project, directory, name, file, steps, commands };
    const { artifact, skippedSteps } = updateArtifactModule(workspace, builtArtifact, context);
    const userStepCount = getSteps(name) === DEFAULT_PROJECT_STEPS ? 0 : getSteps(name).length;
    addSkippedSteps(
      result,
      artifactResult,
      skippedSteps.filter(({ index }) => index < userStepCount),
    );
    recipes.push(getArtifactRecipe(store, artifact));
  }
  insertExperiment(store, project, result, recipes);
  if (timeProfile) addBuildTimeProfile(workspace, project, timeProfile);
  return { project, result };
}

/** A default pipeline that changed nothing left no step in the history, and is still the module's pipeline. */
function getStoredSteps(recipe: ArtifactRecipe, previousBuild?: StoredExperiment): readonly StepRequest[] {
  const previousSteps = previousBuild?.result.artifacts.find(({ name }) => name === recipe.artifact)?.steps;
  const isUnchanged = previousBuild && hasBuiltRecipe(previousBuild, recipe);
  return isUnchanged && isDeepStrictEqual(previousSteps, DEFAULT_PROJECT_STEPS) ? DEFAULT_PROJECT_STEPS : recipe.steps;
}

/** The build reports the steps that fail, but not those that change nothing. */
function addSkippedSteps(result: BuildResult, artifact: ArtifactResult, steps: ArtifactResult['skippedSteps']): void {
  for (const step of steps) {
    if (artifact.skippedSteps.some(({ index }) => index === step.index)) continue;
    artifact.skippedSteps.push(step);
    result.warnings.push(formatSkippedStep(artifact.name, step));
  }
}
