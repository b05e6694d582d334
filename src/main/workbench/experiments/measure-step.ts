import type { Input } from '../../../shared/api/index.ts';
import type { StoredMeasurement } from '../../../shared/api/programs.ts';
import type { MeasuredProgram } from '../../../shared/measurement.ts';
import { InputError, assertDefined } from '../../core/errors.ts';
import type { ReportContent } from '../../report/content.ts';
import { insertMeasurement, selectMeasurements } from '../../store/measurements.ts';
import { selectModuleOfStep } from '../../store/modules.ts';
import { selectArtifactOfModule } from '../../store/projects.ts';
import { selectStepIdsThroughStep } from '../../store/steps.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { serializeLlvmRevision } from '../history/llvm-text.ts';
import { computeIrDigest } from '../../services/llvm/ir-digest.ts';
import { measurePrograms } from '../../services/measure.ts';
import { formatRunCommand, prepareRunOptions, splitShellWords } from './run-configuration.ts';
import type { Workspace } from '../workspace.ts';

export async function measureStep(
  workspace: Workspace,
  { step, baseline, runConfiguration, ...limits }: Input<'measureStep'>,
  context: TaskContext = {},
): Promise<StoredMeasurement> {
  const { store } = workspace;
  const module = selectModuleOfStep(store, step).id;
  if (baseline === step || selectModuleOfStep(store, baseline).id !== module) {
    throw new InputError({
      cause: 'the baseline must be another step of the same module',
      hint: 'Select another baseline.',
    });
  }
  if (selectArtifactOfModule(store, module)) {
    throw new InputError({
      cause: "this module is part of a project's binary, which only the project's build can link and run",
      hint: 'Switch to the revision, then run `hotbench build` with this workspace.',
    });
  }
  const options = { ...prepareRunOptions(store, module, runConfiguration), ...limits };
  const result = await measurePrograms(
    { modules: [[serializeLlvmRevision(workspace, baseline)], [serializeLlvmRevision(workspace, step)]] },
    options,
    context,
  );
  return store.transaction(() => {
    // Throws `InputError` if a step was deleted during the measurement.
    for (const id of [baseline, step]) selectModuleOfStep(store, id);
    insertMeasurement(store, { step, baseline, runConfiguration, result });
    return assertDefined(listMeasurements(workspace, { module }).at(-1), 'new measurement');
  });
}

export function listMeasurements({ store }: Workspace, { module }: Input<'listMeasurements'>): StoredMeasurement[] {
  return selectMeasurements(store, module).map(({ runConfiguration, result, ...row }) => {
    return {
      ...result,
      ...row,
      command: formatRunCommand(runConfiguration),
      buildFlags: splitShellWords(runConfiguration.buildFlags),
    };
  });
}

/**
 * Returns the measurements of the revisions through `step`. A profile's weights are part of the code that was timed,
 * so one is included only if it has the content of those revisions under the active profile or `replayProfileId`.
 */
export function getReportMeasurements(
  workspace: Workspace,
  step: number,
  replayProfileId: number | null,
): Pick<ReportContent, 'measurements' | 'foreignMeasurementCount'> {
  const { store } = workspace;
  const module = selectModuleOfStep(store, step);
  const stepIds = selectStepIdsThroughStep(store, step);
  // Version 0.1.0 stored no digest, so the step alone identifies the code.
  const isRevision = ({ sha256 }: MeasuredProgram, stepId: number, profileId: number | null): boolean =>
    sha256 === undefined || sha256 === computeIrDigest(workspace.getRevisionWithProfile(stepId, profileId).write());
  const rows = selectMeasurements(store, module.id).filter(
    (row) => row.baseline < row.step && stepIds.includes(row.baseline) && stepIds.includes(row.step),
  );
  const measurements = rows
    .filter((row) =>
      [...new Set([module.profileId, replayProfileId])].some(
        (id) => isRevision(row.result.before, row.baseline, id) && isRevision(row.result.after, row.step, id),
      ),
    )
    .map((row) => {
      const { args, buildFlags, input, environment } = row.runConfiguration;
      // Version 0.1.0 stored only the run configuration, whose paths and values a report must not quote.
      const workload =
        input || environment ? undefined : { args: splitShellWords(args), inputBytes: 0, environmentNames: [] };
      return {
        beforeIndex: stepIds.indexOf(row.baseline),
        afterIndex: stepIds.indexOf(row.step),
        result: { ...row.result, buildFlags: splitShellWords(buildFlags), workload: row.result.workload ?? workload },
      };
    });
  return { measurements, foreignMeasurementCount: rows.length - measurements.length };
}
