import { defineStore } from 'pinia';
import { computed } from 'vue';
import { WORKSPACE_EXTENSION } from '../../../shared/api/settings.ts';
import { callApi, invalidateQueries } from '../../api/client.ts';
import { useQuery } from '../../api/use-query.ts';
import { useActivity } from '../../state/activity.ts';
import { useCommand } from '../../state/commands.ts';
import { useNotices } from '../../state/notices.ts';
import { usePreviewPrompt } from '../passes/preview-prompt.ts';
import { getBaseName } from '../../ui/format.ts';

export function getWorkspaceName(file: string): string {
  return getBaseName(file).replace(/\.[^.]+$/, '');
}

/** Switching the workspace reloads the page. */
export const useWorkspaces = defineStore('workspaces', () => {
  const activity = useActivity();
  const notices = useNotices();
  const previewPrompt = usePreviewPrompt();
  const query = useQuery('listWorkspaces', () => ({}));

  void callApi('takeMissingWorkspace', {}).then((file) => {
    if (file === null) return;
    const hint = 'If it has moved, choose Open Workspace in the File menu.';
    notices.showNotice('warning', `The last workspace, ${file}, was not found, so another one is open. ${hint}`);
  });

  function switchWorkspace(action: () => Promise<unknown>): Promise<void> {
    return activity.runTask('Opening the workspace', () =>
      action().catch((error) => {
        // The attempt stopped the workers, which cancelled all in-flight queries.
        invalidateQueries();
        throw error;
      }),
    );
  }

  async function saveCopy(): Promise<void> {
    if (!(await previewPrompt.confirmExport())) return;
    const name = `${getWorkspaceName(query.data?.current ?? 'workspace')} copy.${WORKSPACE_EXTENSION}`;
    const path = await callApi('chooseFileToSave', { title: 'Save a copy of the workspace', name });
    if (!path) return;
    await activity.runTask(
      'Saving a copy',
      async (task) => {
        // The save dialog has already confirmed an overwrite.
        await callApi('saveWorkspaceCopy', { path, overwrite: true }, task);
        notices.showNotice('info', `Saved a copy to ${path}`);
      },
      { lock: null },
    );
  }

  const openWorkspace = (path?: string): Promise<void> => switchWorkspace(() => callApi('openWorkspace', { path }));
  const isIdle = (): boolean => !activity.hasTasks;
  useCommand('newWorkspace', () => switchWorkspace(() => callApi('createWorkspace', {})), isIdle);
  useCommand('openWorkspace', () => openWorkspace(), isIdle);
  useCommand('saveWorkspaceCopy', saveCopy);

  return {
    current: computed(() => query.data?.current),
    recentPaths: computed(() => query.data?.recentPaths ?? []),
    openWorkspace,
  };
});
