import path from 'node:path';
import type { Module } from '../../core/ir/module.ts';
import type { ReportContent } from '../../report/content.ts';
import { serializeRecipe, type Recipe } from '../../services/recipe.ts';
import { getFormat } from '../../formats/registry.ts';
import { selectFileNames } from '../../store/files.ts';
import { selectModuleOfStep } from '../../store/modules.ts';
import { selectProfileSummaries } from '../../store/profiles.ts';
import { selectProfilesOfSteps, selectRequestsThroughStep } from '../../store/steps.ts';
import type { Store } from '../../store/store.ts';
import type { Workspace } from '../workspace.ts';

/** A command that replays steps, with the files that it reads from the report's directory. */
export interface Reproduction extends Pick<ReportContent, 'command' | 'inputNote'> {
  recipe: NonNullable<ReportContent['recipe']>;
  /** Absent if the command reads the imported file. */
  input?: { fileName: string; module: Module };
  /** The profile that annotates the command's input and output. */
  profileId: number | null;
}

export function buildRecipe(store: Store, step: number): Recipe {
  const { format, snapshot } = selectModuleOfStep(store, step);
  return { format, snapshot: snapshot ?? undefined, steps: selectRequestsThroughStep(store, step) };
}

/** Plans the replay of the steps through `step`. Its file names start with `baseName` and have no directory. */
export function planReproduction(workspace: Workspace, step: number, baseName: string): Reproduction {
  const { store } = workspace;
  const module = selectModuleOfStep(store, step);
  const recipe = buildRecipe(store, step);
  const recipeName = `${baseName}.recipe.json`;
  const createCommand = (input: string, profileFiles: string[] = []): string[] => [
    ...['hotbench', 'optimize', toArgument(input), ...profileFiles.flatMap((name) => ['--profile', toArgument(name)])],
    ...['--recipe', toArgument(recipeName), '-o', `optimized-${path.basename(input, '.gz')}`],
  ];
  const { canBuild, hasSidecarProfiles } = getFormat(module.format).capabilities;
  if (!canBuild) {
    const [mainFile, ...sidecarFiles] = selectFileNames(store, module.id).map((name) => path.basename(name));
    return {
      command: createCommand(mainFile, hasSidecarProfiles ? sidecarFiles : []),
      inputNote: `${mainFile} is the imported file. The recipe is saved beside this report.`,
      recipe: { fileName: recipeName, text: serializeRecipe(recipe) },
      profileId: module.profileId,
    };
  }
  const { startStep, startIndex, profileId, note } = findReplayStart(store, step);
  const fileName = `${baseName}.input.ll`;
  return {
    command: createCommand(fileName),
    inputNote: `${fileName} and the recipe are saved beside this report. ${note}`,
    recipe: { fileName: recipeName, text: serializeRecipe({ ...recipe, steps: recipe.steps.slice(startIndex) }) },
    input: { fileName, module: workspace.getRevisionWithProfile(startStep, profileId) },
    profileId,
  };
}

/** A recipe runs with one profile, so the replay starts after the last step that was applied with another. */
function findReplayStart(
  store: Store,
  step: number,
): { startStep: number; startIndex: number; profileId: number | null; note: string } {
  const module = selectModuleOfStep(store, step);
  const [importStep, ...steps] = selectProfilesOfSteps(store, step);
  const { profileId } = steps.at(-1) ?? module;
  const startIndex = steps.findLastIndex((row) => row.profileId !== profileId) + 1;
  const profile = selectProfileSummaries(store, module.id).find(({ id }) => id === profileId);
  const isEmbedded = startIndex === 0 && importStep.profileId === profileId;
  if (profileId !== null && !profile && !isEmbedded) {
    const note =
      'The profile of the last step was deleted, so the input is already the result and the recipe is empty.';
    return { startStep: step, startIndex: steps.length, profileId: module.profileId, note };
  }
  const notes = [
    startIndex > 0 &&
      `The input is the module after step ${startIndex}, where the profile changed. The output has the same code and counts as the export, but its metadata may be numbered differently.`,
    profile && `It has the counts of the profile "${profile.name}".`,
    profileId !== module.profileId && 'The estimates in this report use another profile, which was selected later.',
  ];
  return {
    startStep: [importStep, ...steps][startIndex].id,
    startIndex,
    profileId,
    note: notes.filter(Boolean).join(' '),
  };
}

/** Prevents `fileName` from being parsed as an option. */
function toArgument(fileName: string): string {
  return fileName.replace(/^-/, './-');
}
