import { defineStore } from 'pinia';
import { ref } from 'vue';
import { callApi } from '../../api/client.ts';
import { usePreviewPrompt } from '../passes/preview-prompt.ts';
import { useModules } from '../../state/modules.ts';
import { useActivity } from '../../state/activity.ts';
import { useCommand } from '../../state/commands.ts';
import { useNotices } from '../../state/notices.ts';

type BinaryExtension = 'bc' | 'o';

/** Commands that export the current module. */
export const useExports = defineStore('exports', () => {
  const activity = useActivity();
  const modules = useModules();
  const notices = useNotices();
  const previewPrompt = usePreviewPrompt();
  /** The exported object file while its link command dialog is open. */
  const exportedObject = ref<{ path: string; linkCommand: string } | null>(null);

  /** If `extension` is undefined, the extension of the selected path determines the format, as in the CLI. */
  async function exportToFile(title: string, extension?: BinaryExtension): Promise<void> {
    if (!(await previewPrompt.confirmExport())) return;
    const { current } = modules;
    if (!current) return;
    const name = extension ? current.exportName.replace(/[^.]*$/, extension) : current.exportName;
    const path = await callApi('chooseFileToSave', { title, name });
    if (!path) return;
    const kind = extension ?? /\.(bc|o)$/.exec(path)?.[1];
    const target = { step: current.head, path };
    await activity.runTask(
      'Exporting',
      async (task) => {
        if (kind === 'o') {
          exportedObject.value = { path, linkCommand: await callApi('exportAsObject', target, task) };
        } else {
          await callApi(kind === 'bc' ? 'exportAsBitcode' : 'exportModule', target, task);
          notices.showNotice('info', `Exported to ${path}`);
        }
      },
      { lock: null },
    );
  }

  const canExport = (): boolean => modules.hasCapability('canEdit');
  const canCompile = (): boolean => canExport() && modules.hasCapability('canBuild');
  useCommand('export', () => exportToFile('Export module'), canExport);
  useCommand('exportBitcode', () => exportToFile('Export bitcode', 'bc'), canCompile);
  useCommand('exportObject', () => exportToFile('Export an object file', 'o'), canCompile);

  return { exportedObject };
});
