import path from 'node:path';
import { clipboard, dialog, type BrowserWindow } from 'electron';
import type { desktopCalls } from '../../shared/api/desktop.ts';
import type { FileAllowlist } from './file-allowlist.ts';
import type { DesktopHandlers } from './router.ts';
import { copySampleProject, SAMPLES } from './samples.ts';
import type { Scheduler } from './scheduler.ts';

export function createDesktopHandlers(
  window: BrowserWindow,
  allowlist: FileAllowlist,
  scheduler: Scheduler,
): Pick<DesktopHandlers, keyof typeof desktopCalls> {
  return {
    async chooseFilesToOpen({ title, selectDirectories }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        properties: [selectDirectories ? 'openDirectory' : 'openFile', 'multiSelections'],
      });
      return allowlist.allow('read', filePaths);
    },
    async chooseFileToSave({ title, name }) {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title,
        defaultPath: path.basename(name),
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      });
      return canceled ? null : allowlist.allow('write', [filePath])[0];
    },
    takePendingFiles: () => allowlist.takePendingFiles(),
    listSamples: () => SAMPLES.map((sample) => ({ ...sample, paths: allowlist.allow('read', sample.paths) })),
    copySampleProject: () => allowlist.allow('read', [copySampleProject()])[0],
    async copyText({ text }) {
      await clipboard.writeText(text);
      return undefined;
    },
    cancel({ id }) {
      scheduler.cancel(id);
      return undefined;
    },
  };
}
