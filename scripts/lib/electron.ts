import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_DIRECTORY, ROOT } from './paths.js';

export const ELECTRON_PACKAGE = join(ROOT, 'node_modules/electron');
export const FALLBACK_ELECTRON = join(CACHE_DIRECTORY, 'electron');

/** Debian package names. */
export const ELECTRON_LIBRARIES = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1'];

/** Chromium's sandbox cannot run as root. */
export const ELECTRON_ARGUMENTS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** Locates the executable without importing the `electron` package, which would trigger a download. */
export function findElectron(): string | undefined {
  const pathFile = join(ELECTRON_PACKAGE, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const directories = override ? [override] : [join(ELECTRON_PACKAGE, 'dist'), FALLBACK_ELECTRON];
  return directories.map((directory) => join(directory, name)).find((file) => existsSync(file));
}

export function getElectronExecutable(): string {
  const executable = findElectron();
  if (!executable) throw new Error('Electron executable not found. Run `npm start` or `npm test` to install it.');
  return executable;
}
