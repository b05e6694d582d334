import path from 'node:path';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import { getResourcePath } from './resources.ts';

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 960,
    minHeight: 600,
    icon: getResourcePath('icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15181d' : '#ffffff',
    webPreferences: {
      preload: path.join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  restrictWindow(window);
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom' || reason === 'killed') void promptForReload(window);
  });
  return window;
}

/** Prompts instead of reloading automatically, which could cause a crash loop. */
async function promptForReload(window: BrowserWindow): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: 'The renderer process exited, possibly because it ran out of memory.',
    detail: 'Saved steps are not affected.',
    buttons: ['Reload', 'Quit'],
  });
  if (response === 0) window.reload();
  else window.close();
}

/** Denies navigation, new windows, downloads and all permission requests. */
function restrictWindow({ webContents }: BrowserWindow): void {
  const { session } = webContents;
  webContents.on('will-frame-navigate', (event) => event.preventDefault());
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  session.on('will-download', (event) => event.preventDefault());
  session.setPermissionRequestHandler((_contents, _permission, callback) => callback(false));
  session.setPermissionCheckHandler(() => false);
}
