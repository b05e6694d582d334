import fs from 'node:fs';
import type { Input } from '../../../shared/api/index.ts';
import type { ProjectDetail, ProjectFunctionRow, ProjectProposal } from '../../../shared/api/projects.ts';
import { DEFAULT_BUDGET_SECONDS } from '../../../shared/project.ts';
import { isDirectory } from '../../platform/files.ts';
import { detectBuildSystem, readProjectConfiguration } from '../../services/project/configuration.ts';
import { selectFunctionCounts } from '../../store/function-counts.ts';
import { selectModule } from '../../store/modules.ts';
import {
  selectArtifacts,
  selectExperiments,
  selectProject,
  selectProjectByDirectory,
  type StoredArtifact,
} from '../../store/projects.ts';
import type { Store } from '../../store/store.ts';
import { withDisplayName } from '../queries/display-names.ts';
import type { Workspace } from '../workspace.ts';
import { getArtifactRecipe, hasBuiltRecipe } from './recipes.ts';

const MAX_RANKED_FUNCTIONS = 200;

/** Takes each setting from hotbench.toml, else from the previous build, else from the build system's conventions. */
export async function proposeProject(
  { store }: Workspace,
  { path: directory }: Input<'proposeProject'>,
): Promise<ProjectProposal | null> {
  if (!isDirectory(directory)) return null;
  const configuration = await readProjectConfiguration(directory);
  const buildSystem = detectBuildSystem(directory);
  const storedProject = selectProjectByDirectory(store, fs.realpathSync(directory));
  const defaults = storedProject?.commands ?? { build: buildSystem?.build, check: buildSystem?.check };
  const { build = '', train, profile, binary, check, bench } = { ...defaults, ...configuration };
  return {
    directory,
    commands: { build, train, profile, binary, check, bench },
    budgetSeconds: configuration.budget ?? storedProject?.budgetSeconds ?? DEFAULT_BUDGET_SECONDS,
    permissions: configuration.allow ?? storedProject?.permissions ?? [],
    buildSystem: buildSystem?.name ?? null,
    origin: Object.keys(configuration).length > 0 ? 'configuration' : storedProject ? 'workspace' : null,
  };
}

export function describeProject({ store }: Workspace, { project }: Input<'describeProject'>): ProjectDetail {
  const experiments = selectExperiments(store, project);
  const artifacts = selectArtifacts(store, project);
  // An artifact that the newest build did not optimize keeps its module and steps, but its counts are outdated.
  const builtArtifacts = artifacts.filter(({ name }) =>
    experiments.at(0)?.recipes.some(({ artifact }) => artifact === name),
  );
  return {
    ...selectProject(store, project),
    experiments: experiments.map(({ id, createdAt, result }) => ({ id, createdAt, result })),
    modulesByArtifact: Object.fromEntries(artifacts.map(({ name, module }) => [name, module])),
    hasUnbuiltSteps: builtArtifacts.some(
      (artifact) => !hasBuiltRecipe(experiments[0], getArtifactRecipe(store, artifact)),
    ),
    hottestFunctions: rankProjectFunctions(store, builtArtifacts),
  };
}

/** Uses the stored counts, from before any step, so that no module is parsed. */
function rankProjectFunctions(store: Store, artifacts: readonly StoredArtifact[]): ProjectFunctionRow[] {
  const rows = artifacts.flatMap(({ name: artifact, module }) => {
    const { profileId } = selectModule(store, module);
    return (profileId === null ? [] : selectFunctionCounts(store, profileId)).flatMap(({ name, entryCount, weight }) =>
      weight ? [{ name, module, artifact, entryCount, weight }] : [],
    );
  });
  const totalWeight = rows.reduce((sum, { weight }) => sum + weight, 0);
  return rows
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_RANKED_FUNCTIONS)
    .map(({ weight, ...row }) => withDisplayName({ ...row, fraction: weight / totalWeight }));
}
