// npm runs this before packing the CLI or installing it from git. Plain JavaScript, for Node 20.
import { lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { captureOutput, runOrExit } from './lib/commands.js';
import { ensurePackages } from './setup/packages.js';

/**
 * For `npm install --global git+URL`, npm runs a second, also global, install in a temporary clone. That symlinks the
 * package's install path to the clone, so deleting the clone would delete the installation. It also removes the
 * dependencies already installed there, which is why package.json sets `bundleDependencies`.
 */
function undoLinkToClone() {
  const installPath = join(captureOutput(['npm', 'root', '--global']), 'hotbench');
  if (!lstatSync(installPath, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(installPath);
  mkdirSync(installPath);
}

if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global) undoLinkToClone();
delete process.env.npm_config_global;
ensurePackages();
runOrExit(['npm', 'run', '--silent', 'build:cli']);
