import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { RunConfiguration, StoredMeasurement } from '../../../shared/api/programs.ts';
import type { Metric } from '../../../shared/measurement.ts';
import { callApi } from '../../api/client.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import { useActivity } from '../../state/activity.ts';
import { runCommand, useCommand } from '../../state/commands.ts';
import { useProjects } from '../project/projects.ts';

/** Initial values of the Record and Measure forms. */
export interface RunConfigurationForm {
  module: number;
  runConfiguration: RunConfiguration;
  /** The working directory to use if the user selects none. */
  workingDirectory: string;
}

type Dialog =
  | { kind: 'record'; form: RunConfigurationForm }
  | { kind: 'measure'; form: RunConfigurationForm; baseline: number; step: number; metric: Metric }
  | { kind: 'measurement'; measurement: StoredMeasurement };

/** Commands and dialogs that build and run the current module. */
export const usePrograms = defineStore('programs', () => {
  const activity = useActivity();
  const modules = useModules();
  const projects = useProjects();
  const dialog = shallowRef<Dialog | null>(null);
  const measurements = useQuery('listMeasurements', () => modules.current && { module: modules.current.id });

  const canRun = (): boolean => modules.hasCapability('canBuild') && !activity.busy && dialog.value === null;

  function openDialog(createDialog: (form: RunConfigurationForm) => Dialog): Promise<void> {
    return activity.runTask('Loading', async () => {
      const module = modules.currentId;
      if (module !== null)
        dialog.value = createDialog({ module, ...(await callApi('readRunConfiguration', { module })) });
    });
  }

  const openMeasureDialog = (baseline: number, step: number, metric: Metric = 'time'): Promise<void> =>
    openDialog((form) => ({ kind: 'measure', form, baseline, step, metric }));

  // A project's module is part of a binary, which only the project's build can link and run.
  const isProjectModule = (): boolean => Boolean(modules.current?.projectId);
  useCommand(
    'record',
    () => (isProjectModule() ? projects.openRebuild() : openDialog((form) => ({ kind: 'record', form }))),
    canRun,
  );
  useCommand(
    'measure',
    () =>
      isProjectModule()
        ? projects.openRebuild({ startsIfApproved: true })
        : openMeasureDialog(modules.steps[0].id, modules.steps[modules.headIndex].id),
    () => canRun() && (isProjectModule() || modules.headIndex > 0),
  );

  /** Measures the step `tip` of `branch` against the head. A project's build measures only the head. */
  async function measureBranch(branch: number, tip: number): Promise<void> {
    if (!isProjectModule()) return openMeasureDialog(modules.head ?? tip, tip);
    await modules.moveHead(tip, branch);
    if (modules.head === tip) runCommand('measure');
  }

  return { dialog, measurements, canRun, openMeasureDialog, measureBranch };
});
