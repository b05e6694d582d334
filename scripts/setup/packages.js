import { existsSync, readFileSync } from 'node:fs';
import { runOrExit, logMessage } from '../lib/commands.js';

/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** Runs `npm ci` unless every package is installed at the version in package-lock.json. */
export function ensurePackages() {
  const isUpToDate = Object.entries(readJson('package-lock.json').packages).every(
    ([packageDirectory, { version, optional }]) => {
      const manifest = `./${packageDirectory}/package.json`;
      return existsSync(manifest) ? readJson(manifest).version === version : optional;
    },
  );
  if (isUpToDate) return;
  logMessage('Installing the npm packages into node_modules.');
  runOrExit(['npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}
