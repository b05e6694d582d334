import path from 'node:path';
import type { StepRequest } from '../../../shared/pass-description.ts';
import { InputError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import { formatRemarksFile } from '../../report/remark-files.ts';
import { selectFunctionsChangedByStep } from '../../store/changes.ts';
import { selectModule, selectModuleOfStep } from '../../store/modules.ts';
import { selectRemarksThroughStep } from '../../store/remarks.ts';
import { selectProfileMatch } from '../../store/profiles.ts';
import { selectStepsThroughStep } from '../../store/steps.ts';
import { buildReport, type ReportOptions } from '../../services/build-report.ts';
import { readInput, writeOutput } from '../../platform/files.ts';
import { buildReportTime } from '../../services/samples/report.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { getReportMeasurements } from '../experiments/measure-step.ts';
import { checkRecipeFormat, parseRecipe, serializeRecipe } from '../../services/recipe.ts';
import { buildRecipe, planReproduction } from './reproduction.ts';
import { findBuildOfStep } from '../projects/recipes.ts';
import { getBinarySources } from '../assembly/annotations.ts';
import { loadActiveTimeProfile } from '../time/stored-profiles.ts';
import type { Workspace } from '../workspace.ts';

/** An export covers all steps up to and including `step`. */
interface ExportRequest {
  step: number;
  path: string;
}

export function exportRecipe({ store }: Workspace, input: ExportRequest): undefined {
  const options = findBuildOfStep(store, input.step)?.options ?? [];
  const buildOptions = options.length > 0 ? options : undefined;
  writeOutput(input.path, serializeRecipe({ ...buildRecipe(store, input.step), buildOptions }));
}

/** Returns the validated steps of a recipe without running them. The caller passes them to `applyStep` in order. */
export async function readRecipe(
  { store }: Workspace,
  input: { module: number; path: string },
): Promise<StepRequest[]> {
  const recipe = parseRecipe(await readInput(input.path));
  const { format, name, snapshot } = selectModule(store, input.module);
  checkRecipeFormat(input.path, recipe, { format, fileName: name });
  if (recipe.snapshot !== undefined && recipe.snapshot !== snapshot) {
    const cause = `this recipe starts from the snapshot "${recipe.snapshot}", but ${name} was not imported at that snapshot`;
    throw new InputError({ file: input.path, cause, hint: 'Replay it with `hotbench optimize --recipe`.' });
  }
  return recipe.steps;
}

export function exportRemarks({ store }: Workspace, input: ExportRequest): undefined {
  // Step IDs depend on the workspace's history, so they are omitted from the file.
  const remarks = selectRemarksThroughStep(store, input.step).map((row) => ({ ...row, step: undefined }));
  writeOutput(input.path, formatRemarksFile(input.path, remarks));
}

/** Writes the report to `path`, and beside it the files that its Reproduce command reads. */
export async function exportReport(
  workspace: Workspace,
  { step, path: file, sourcePaths }: ExportRequest & Pick<ReportOptions, 'sourcePaths'>,
  context: TaskContext = {},
): Promise<undefined> {
  context.progress?.({ label: 'Writing the report', fraction: null });
  const { store } = workspace;
  const remarks = groupBy(selectRemarksThroughStep(store, step), (row) => row.step);
  const module = selectModuleOfStep(store, step);
  const history = selectStepsThroughStep(store, step);
  const steps = history.flatMap(({ id, request }) =>
    request
      ? {
          request,
          after: workspace.getRevision(id),
          changed: selectFunctionsChangedByStep(store, id),
          remarks: remarks.get(id) ?? [],
        }
      : [],
  );
  const { dir, name } = path.parse(file);
  const { input, profileId, ...reproduction } = planReproduction(workspace, step, name);
  const result = findBuildOfStep(store, step);
  const timeProfile = loadActiveTimeProfile(workspace, module.id);
  const report = await buildReport(workspace.getRevision(history[0].id), steps, {
    ...reproduction,
    profileMatch: selectProfileMatch(store, module.profileId) ?? undefined,
    ...getReportMeasurements(workspace, step, profileId),
    projectBuild: result && { result, workspaceName: path.basename(store.file) },
    time: timeProfile
      ? await buildReportTime(
          timeProfile.profile,
          getBinarySources(workspace, timeProfile),
          `From the time profile ${timeProfile.name}. ${timeProfile.note}`,
          context,
        )
      : undefined,
    sourcePaths,
  });
  writeOutput(file, report);
  writeOutput(path.join(dir, reproduction.recipe.fileName), reproduction.recipe.text);
  if (input) writeOutput(path.join(dir, input.fileName), input.module.write());
}
