import path from 'node:path';
import { app } from 'electron';
import type { CallName, Input, Output } from '../shared/api/index.ts';
import { FileAllowlist } from './desktop/file-allowlist.ts';
import { createDesktopHandlers } from './desktop/desktop-handlers.ts';
import { registerIpcHandlers, sendEvent } from './desktop/ipc.ts';
import { parseLaunchOptions, type LaunchOptions } from './desktop/launch-options.ts';
import { installMenu, type MenuActions } from './desktop/menu.ts';
import { disableNetworkAccess } from './desktop/offline.ts';
import { Preferences } from './desktop/preferences.ts';
import { PAGE_URL, registerScheme, serveRenderer } from './desktop/protocol.ts';
import { Scheduler } from './desktop/scheduler.ts';
import { createSettingsHandlers } from './desktop/settings-handlers.ts';
import { createWindow } from './desktop/window.ts';
import { WorkerProcess } from './desktop/worker-process.ts';
import { getLastWorkspacePath } from './desktop/workspaces.ts';

const options = parseLaunchOptions();
const allowlist = new FileAllowlist();
allowlist.enqueue(options.files);

/** Returns the paths that a successful call adds to Open Recent, if any. */
function getOpenedPaths(name: CallName, input: unknown, output: unknown): string[] | null {
  if (name === 'runProjectBuild') return [(output as Output<'runProjectBuild'>).result.directory];
  const isOpened = name === 'openFiles' && (output as Output<'openFiles'>).kind === 'opened';
  return isOpened ? (input as Input<'openFiles'>).paths : null;
}

async function startApp(): Promise<void> {
  serveRenderer();
  const window = createWindow();
  const preferences = new Preferences(path.join(app.getPath('userData'), 'settings.json'));
  const { llvmDirectory, programPaths } = preferences.values;
  allowlist.allow('read', programPaths);
  const workerConfig = { workspace: options.workspace ?? getLastWorkspacePath(preferences), llvmDirectory };
  const scheduler = new Scheduler(workerConfig, (queue, config) => new WorkerProcess(queue, config));
  const menuActions: MenuActions = {
    run: (command) => sendEvent(window, 'command', command),
    open(paths) {
      allowlist.enqueue(paths);
      sendEvent(window, 'filesPending', null);
    },
  };
  registerIpcHandlers(window, {
    allowlist,
    desktop: {
      ...createDesktopHandlers(window, allowlist, scheduler),
      ...createSettingsHandlers(window, allowlist, scheduler, preferences),
    },
    async workbench(name, input, id = crypto.randomUUID()) {
      const reply = await scheduler.run({
        id,
        name,
        input,
        onProgress: (progress) => sendEvent(window, 'progress', { id, progress }),
      });
      const openedPaths = reply.ok ? getOpenedPaths(name, input, reply.value) : null;
      if (openedPaths) {
        preferences.addRecent('recentFiles', openedPaths);
        installMenu(menuActions, preferences);
      }
      return reply;
    },
  });
  installMenu(menuActions, preferences);
  app.on('open-file', () => sendEvent(window, 'filesPending', null));
  app.on('second-instance', (_event, _argv, _workingDirectory, data) => {
    const secondInstanceOptions = data as LaunchOptions;
    if (secondInstanceOptions.workspace) return;
    menuActions.open(secondInstanceOptions.files);
    window.show();
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    // Stop the workers first, or a program that is being recorded would outlive the app.
    event.preventDefault();
    void scheduler.stop().then(() => app.exit());
  });
  await window.loadURL(PAGE_URL);
}

registerScheme();
disableNetworkAccess();
// macOS passes files through this event, possibly before the app is ready.
app.on('open-file', (event, file) => {
  event.preventDefault();
  allowlist.enqueue([file]);
});
// Files are forwarded to the running instance. A workspace argument starts a separate instance.
if (app.requestSingleInstanceLock(options) || options.workspace) void app.whenReady().then(startApp);
else app.exit();
