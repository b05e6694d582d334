import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import type { StepRequest } from '../../../shared/pass-description.ts';
import { callApi } from '../../api/client.ts';
import type { Task } from '../../api/tasks.ts';
import { useComparison } from '../diff/comparison.ts';
import { usePreviewPrompt } from '../passes/preview-prompt.ts';
import { useModules } from '../../state/modules.ts';
import { useActivity } from '../../state/activity.ts';
import { useCommand } from '../../state/commands.ts';
import { useNotices } from '../../state/notices.ts';

const REMARK_FILE_EXTENSIONS = {
  exportRemarksJson: 'json',
  exportRemarksCsv: 'csv',
  exportRemarksYaml: 'yaml',
} as const;

type ExportTarget = { step: number; path: string };

/** Recipe, report and remark files. Each export includes all steps through the head. */
export const useReports = defineStore('reports', () => {
  const activity = useActivity();
  const comparison = useComparison();
  const modules = useModules();
  const notices = useNotices();
  const previewPrompt = usePreviewPrompt();
  const isReportDialogOpen = ref(false);
  /** The steps of a parsed recipe while its confirmation dialog is open. */
  const recipe = shallowRef<StepRequest[] | null>(null);

  async function exportToFile(
    title: string,
    suffix: string,
    write: (target: ExportTarget, task: Task) => Promise<unknown>,
  ): Promise<void> {
    if (!(await previewPrompt.confirmExport())) return;
    const { current } = modules;
    const path =
      current && (await callApi('chooseFileToSave', { title, name: `${current.name.split('.')[0]}.${suffix}` }));
    if (!path) return;
    await activity.runTask(
      'Exporting',
      async (task) => {
        await write({ step: current.head, path }, task);
        notices.showNotice('info', `Exported to ${path}`);
      },
      { lock: null },
    );
  }

  function exportReport(sourcePaths: string[]): Promise<void> {
    isReportDialogOpen.value = false;
    return exportToFile('Export report', 'report.html', (target, task) =>
      callApi('exportReport', { ...target, sourcePaths }, task),
    );
  }

  async function openRecipe(): Promise<void> {
    const module = modules.currentId;
    const [path] = await callApi('chooseFilesToOpen', { title: 'Apply a recipe' });
    if (module === null || !path) return;
    await activity.runTask(
      'Reading the recipe',
      async () => (recipe.value = await callApi('readRecipe', { module, path })),
    );
  }

  function applyRecipe(): Promise<void> {
    const requests = recipe.value ?? [];
    recipe.value = null;
    return applySteps('Applying the recipe', requests);
  }

  /** If a request fails, the steps already applied remain in the history and can be undone. */
  function applySteps(label: string, requests: readonly StepRequest[]): Promise<void> {
    const { current } = modules;
    return activity.runTask(label, async (task) => {
      if (!current) return;
      try {
        for (const request of requests) {
          const step = await callApi('applyStep', { module: current.id, request }, task);
          notices.showWarnings(step.warnings);
          if (!step.hasChanges)
            notices.showWarnings([
              `${request.passes.join(', ')} changed nothing, so no step was added.`,
              ...step.unsavedRemarks,
            ]);
        }
      } finally {
        await modules.refreshModules();
      }
      if (modules.current?.id === current.id && modules.current.head !== current.head)
        comparison.showDiff({ before: current.head, after: modules.current.head });
    });
  }

  const hasModule = (): boolean => modules.current !== null;
  const hasSteps = (): boolean => hasModule() && modules.headIndex > 0;
  useCommand('exportReport', () => (isReportDialogOpen.value = true), hasModule);
  useCommand('applyRecipe', openRecipe, () => hasModule() && !activity.busy);
  useCommand(
    'saveRecipe',
    () => exportToFile('Save recipe', 'recipe.json', (target, task) => callApi('exportRecipe', target, task)),
    hasSteps,
  );
  for (const command of Object.keys(REMARK_FILE_EXTENSIONS) as (keyof typeof REMARK_FILE_EXTENSIONS)[]) {
    const suffix = `remarks.${REMARK_FILE_EXTENSIONS[command]}`;
    useCommand(
      command,
      () => exportToFile('Export remarks', suffix, (target, task) => callApi('exportRemarks', target, task)),
      hasSteps,
    );
  }

  return { isReportDialogOpen, recipe, exportReport, applyRecipe, applySteps };
});
