import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { Input } from '../../../shared/api/index.ts';
import type { OpenSuccess, OpenResult, TimeOpenSuccess } from '../../../shared/api/programs.ts';
import { WORKSPACE_EXTENSION } from '../../../shared/api/settings.ts';
import { bridge, callApi, invalidateQueries } from '../../api/client.ts';
import type { Task } from '../../api/tasks.ts';
import { useModules } from '../../state/modules.ts';
import { useProjects } from '../project/projects.ts';
import { useWorkspaces } from '../settings/workspaces.ts';
import { useActivity } from '../../state/activity.ts';
import { useCommand } from '../../state/commands.ts';
import { useLayout } from '../../state/layout.ts';
import { useNotices } from '../../state/notices.ts';
import { useTime } from '../../state/time.ts';
import { formatCountWithNoun } from '../../ui/format.ts';

type OpenRequest = Input<'openFiles'>;
export type ImportPrompt = Exclude<OpenResult, OpenSuccess | TimeOpenSuccess>;

/** Imports files into the workspace. The workbench stores nothing until every prompt has a response. */
export const useImporter = defineStore('importer', () => {
  const activity = useActivity();
  const layout = useLayout();
  const modules = useModules();
  const notices = useNotices();
  const projects = useProjects();
  const time = useTime();
  const workspaces = useWorkspaces();
  const pending = shallowRef<{ request: OpenRequest; prompt: ImportPrompt } | null>(null);
  /** A new build of an existing module, while the dialog for replaying its steps is open. */
  const rebuilt = shallowRef<OpenSuccess | null>(null);

  async function submitRequest(request: OpenRequest, task: Task): Promise<void> {
    const result = await callApi('openFiles', request, task);
    if (result.kind === 'opened-time') return showTimeProfiles(result);
    if (result.kind !== 'opened') return void (pending.value = { request, prompt: result });
    const isNew = modules.items.every(({ id }) => id !== result.module);
    await modules.refreshModules();
    pending.value = null;
    modules.currentId = result.module;
    if (isNew) {
      layout.tabs.centre = 'graph';
    } else {
      invalidateQueries();
      const addedCount = (result.isUnchanged ? 0 : result.profileIds.length) || (result.timeProfileIds?.length ?? 0);
      notices.showNotice(
        'info',
        addedCount > 0
          ? `Added ${formatCountWithNoun(addedCount, 'profile')} to ${modules.current?.displayName}.`
          : 'Already in the workspace, and unchanged since.',
      );
    }
    if (result.timeProfileIds) layout.tabs.centre = 'time';
    notices.showWarnings(result.warnings);
    if (result.replayRequests.length > 0) rebuilt.value = result;
  }

  function showTimeProfiles({ timeProfileIds, warnings }: TimeOpenSuccess): void {
    if (modules.current)
      notices.showNotice('info', `The profile has no samples in ${modules.current.name}, so it is shown by itself.`);
    pending.value = null;
    time.openStandalone(timeProfileIds[timeProfileIds.length - 1]);
    invalidateQueries();
    notices.showWarnings(warnings);
  }

  /** Retries the pending request with `changes` applied and `paths` prepended to its paths. */
  async function respondToPrompt({ paths = [], ...changes }: Partial<OpenRequest>, task: Task): Promise<void> {
    const request = pending.value?.request;
    if (request) await submitRequest({ ...request, ...changes, paths: [...paths, ...request.paths] }, task);
  }

  async function openPaths(paths: string[], { acceptsProject = true } = {}): Promise<void> {
    if (paths.length === 0) return;
    if (paths.length === 1 && paths[0].endsWith(`.${WORKSPACE_EXTENSION}`)) return workspaces.openWorkspace(paths[0]);
    const module = modules.current?.capabilities.canBuild ? modules.current.id : undefined;
    const isPromptResponse = pending.value?.prompt.kind === 'needs-code';
    await activity.runTask(
      'Opening',
      async (task) => {
        if (isPromptResponse) return respondToPrompt({ paths }, task);
        const isProject =
          acceptsProject &&
          paths.length === 1 &&
          (await projects.proposeBuild(paths[0], { requiresBuildSystem: true }));
        if (!isProject) await submitRequest({ paths, module }, task);
      },
      { lock: 'import' },
    );
  }

  async function openPendingFiles(): Promise<void> {
    await openPaths(await callApi('takePendingFiles', {}));
  }

  const createOpenHandler = (title: string, selectDirectories?: boolean) => async (): Promise<void> =>
    openPaths(await callApi('chooseFilesToOpen', { title, selectDirectories }), { acceptsProject: false });
  const canAddProfiles = (): boolean => !activity.isImporting && modules.hasCapability('canBuild');

  bridge.on('filesPending', openPendingFiles);
  useCommand('open', createOpenHandler('Open code, profiles or a dump'), () => !activity.isImporting);
  useCommand('addProfile', createOpenHandler('Add profiles'), canAddProfiles);
  useCommand(
    'openProfileDirectory',
    createOpenHandler('Open a directory of profile files to merge', true),
    () => !activity.isImporting,
  );

  return { pending, rebuilt, openPaths, openPendingFiles, respondToPrompt };
});
