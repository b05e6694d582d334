import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { StepRequest } from '../../../shared/pass-description.ts';
import type { ArtifactResult, ProjectCommands } from '../../../shared/project.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import type { InputFile } from '../../formats/format.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { selectBranches } from '../../store/branches.ts';
import { deleteModule } from '../../store/modules.ts';
import { selectProfileSummaries } from '../../store/profiles.ts';
import { selectArtifacts, upsertArtifact, type StoredArtifact } from '../../store/projects.ts';
import { applyStep } from '../history/apply-step.ts';
import { listSteps } from '../history/steps.ts';
import { computeDigest, storeModule } from '../import/import-module.ts';
import type { Workspace } from '../workspace.ts';
import { getArtifactRecipe } from './recipes.ts';

export interface BuiltArtifact {
  project: number;
  directory: string;
  name: string;
  /** The artifact's IR before `steps`. */
  file: InputFile;
  steps: readonly StepRequest[];
  commands: ProjectCommands;
}

/** Makes the artifact's module hold `file` with `steps` as its history. Returns it with the steps that had no effect. */
export function updateArtifactModule(
  workspace: Workspace,
  { project, directory, name, file, steps, commands }: BuiltArtifact,
  context: TaskContext,
): { artifact: StoredArtifact; skippedSteps: ArtifactResult['skippedSteps'] } {
  const { store } = workspace;
  const previous = selectArtifacts(store, project).find((artifact) => artifact.name === name);
  const recipe = { artifact: name, digest: computeDigest([file]), steps };
  if (previous && isDeepStrictEqual(getArtifactRecipe(store, previous), recipe))
    return { artifact: previous, skippedSteps: [] };

  // Relative source paths resolve against the directory of the module's file.
  const files = [{ name: path.join(directory, path.basename(file.name)), bytes: file.bytes }];
  const profileLabels = commands.profile
    ? { name: 'Estimated', note: commands.profile.join(', ') }
    : { name: 'Training', command: commands.train };
  const { module } = storeModule(workspace, { files, profileLabels }, context);
  try {
    const skippedSteps = steps.flatMap((request, index) => {
      const reason = replayStep(workspace, module, request, context);
      return reason === null ? [] : [{ index, reason }];
    });
    const artifact = { project, name, module };
    store.transaction(() => {
      upsertArtifact(store, artifact);
      if (previous && isSuperseded(workspace, previous.module, module)) deleteModule(store, previous.module);
    });
    return { artifact, skippedSteps };
  } catch (error) {
    deleteModule(store, module);
    throw error;
  }
}

/** Returns why `request` was skipped, or null if it is now the head of `module`. */
function replayStep(workspace: Workspace, module: number, request: StepRequest, context: TaskContext): string | null {
  try {
    const { hasChanges, unsavedRemarks } = applyStep(workspace, { module, request }, context);
    if (hasChanges) return null;
    return [`${request.passes.join(', ')} changes nothing in this build.`, ...unsavedRemarks.slice(0, 1)].join(' ');
  } catch (error) {
    if (error instanceof UsageError || error instanceof InputError) return error.message;
    throw error;
  }
}

/** False if `previousModule` has a step, even an undone one, a branch or an added profile that `module` lacks. */
function isSuperseded(workspace: Workspace, previousModule: number, module: number): boolean {
  const { store } = workspace;
  const [previousSteps, steps] = [previousModule, module].map((id) => listSteps(workspace, { module: id }));
  return (
    selectBranches(store, previousModule).length === 1 &&
    previousSteps.every(({ request }, index) => isDeepStrictEqual(request, steps.at(index)?.request)) &&
    selectProfileSummaries(store, previousModule).every(({ id }) => id === previousSteps[0].profileId)
  );
}
