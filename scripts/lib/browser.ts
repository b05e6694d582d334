import { join } from 'node:path';
import { _electron, type ElectronApplication } from '@playwright/test';
import { ELECTRON_ARGUMENTS, getElectronExecutable } from './electron.ts';

const SCRIPT = join(import.meta.dirname, 'plain-browser.js');

/** Launches the app's Chromium offline with a blank window. Its user data is stored under `directory`. */
export function launchBrowser(directory: string): Promise<ElectronApplication> {
  return _electron.launch({
    executablePath: getElectronExecutable(),
    args: [...ELECTRON_ARGUMENTS, `--user-data-dir=${join(directory, 'browser')}`, SCRIPT],
    offline: true,
  });
}
