import { dialog, type BrowserWindow, type OpenDialogOptions } from 'electron';
import { WORKSPACE_EXTENSION, type settingsCalls } from '../../shared/api/settings.ts';
import type { FileAllowlist } from './file-allowlist.ts';
import type { Preferences } from './preferences.ts';
import type { DesktopHandlers } from './router.ts';
import type { Scheduler } from './scheduler.ts';
import {
  findMissingWorkspace,
  listRecentWorkspaces,
  requireExistingWorkspace,
  requireNewWorkspacePath,
  switchWorkspace,
} from './workspaces.ts';

const WORKSPACE_FILTERS = [{ name: 'Hotbench workspace', extensions: [WORKSPACE_EXTENSION] }];

const PROGRAM_PATH_DIALOGS: Record<'input' | 'directory', OpenDialogOptions> = {
  input: { title: "The program's standard input", properties: ['openFile'] },
  directory: { title: 'Working directory of the program', properties: ['openDirectory'] },
};

export function createSettingsHandlers(
  window: BrowserWindow,
  allowlist: FileAllowlist,
  scheduler: Scheduler,
  preferences: Preferences,
): Pick<DesktopHandlers, keyof typeof settingsCalls> {
  let missingWorkspace = findMissingWorkspace(preferences, scheduler.config.workspace);
  const showOpenDialog = async (options: OpenDialogOptions): Promise<string | undefined> =>
    (await dialog.showOpenDialog(window, options)).filePaths.at(0);

  async function activateWorkspace(workspace: string): Promise<undefined> {
    await switchWorkspace(scheduler, workspace);
    preferences.addRecent('workspaces', workspace);
    // IDs are local to a workspace, so all renderer state must be discarded.
    window.webContents.reload();
  }

  async function setLlvmDirectory(llvmDirectory: string | null): Promise<undefined> {
    preferences.update({ llvmDirectory });
    await scheduler.restartWith({ llvmDirectory });
  }

  return {
    listWorkspaces() {
      const current = scheduler.config.workspace;
      const otherWorkspaces = listRecentWorkspaces(preferences).filter((file) => file !== current);
      return { current, recentPaths: allowlist.allow('read', otherWorkspaces) };
    },
    takeMissingWorkspace() {
      const file = missingWorkspace;
      missingWorkspace = null;
      return file;
    },
    async createWorkspace() {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title: 'New workspace',
        defaultPath: `untitled.${WORKSPACE_EXTENSION}`,
        filters: WORKSPACE_FILTERS,
        properties: ['createDirectory'],
      });
      return canceled ? undefined : activateWorkspace(requireNewWorkspacePath(filePath));
    },
    async openWorkspace({ path }) {
      const file =
        path ??
        (await showOpenDialog({ title: 'Open a workspace', filters: WORKSPACE_FILTERS, properties: ['openFile'] }));
      return file === undefined ? undefined : activateWorkspace(requireExistingWorkspace(file));
    },
    readLlvmSetting: () => ({
      directory: scheduler.config.llvmDirectory,
      environmentValue: process.env.HOTBENCH_LLVM || null,
    }),
    async chooseLlvmDirectory() {
      const directory = await showOpenDialog({ title: 'LLVM prefix or bin directory', properties: ['openDirectory'] });
      return directory === undefined ? undefined : setLlvmDirectory(directory);
    },
    clearLlvmDirectory: () => setLlvmDirectory(null),
    listLocatedSources: () => allowlist.allow('read', preferences.values.sourcePaths),
    async locateSource({ name }) {
      const path = await showOpenDialog({ title: `Locate ${name}`, properties: ['openFile'] });
      if (path !== undefined) preferences.addRecent('sourcePaths', path);
      return undefined;
    },
    async chooseProgramPath({ kind }) {
      const path = await showOpenDialog(PROGRAM_PATH_DIALOGS[kind]);
      if (path === undefined) return null;
      preferences.addRecent('programPaths', path);
      return allowlist.allow('read', [path])[0];
    },
  };
}
