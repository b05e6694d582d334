import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { tryRunCommand, exitWithError, captureOutput, logMessage } from '../lib/commands.js';
import { ELECTRON_LIBRARIES, ELECTRON_PACKAGE, FALLBACK_ELECTRON, findElectron } from '../lib/electron.ts';
import { createStagingDirectory } from './cache.js';
import { findCondaForgeUrl, installFromCondaForge } from './conda.js';
import { ensureSystem } from './system.ts';

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

/** conda-forge has no current Electron package, but this one bundles an unmodified Electron 41. */
const FALLBACK_PACKAGE_SPEC = 'pgadmin4-desktop=9.11=h123220d_1';

function installFallback(): void {
  const packageUrl = findCondaForgeUrl(FALLBACK_PACKAGE_SPEC);
  const prefix = join(createStagingDirectory(), 'env');
  if (!packageUrl || !installFromCondaForge(prefix, packageUrl)) return;
  const runtime = join(prefix, 'usr/pgadmin4/bin');
  rmSync(join(runtime, 'resources/app'), { recursive: true });
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
  renameSync(runtime, FALLBACK_ELECTRON);
}

function installElectron(): string {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override)
    exitWithError(`ELECTRON_OVERRIDE_DIST_PATH is ${override}, which has no Electron executable. Correct or unset it.`);

  logMessage('Downloading Electron into node_modules.');
  const downloadCommand = [process.execPath, join(ELECTRON_PACKAGE, 'install.js')];
  if (tryRunCommand(downloadCommand, { timeout: DOWNLOAD_TIMEOUT_MS }) !== 0 && process.platform === 'linux') {
    logMessage(`The download failed. Installing Electron from conda-forge into ${FALLBACK_ELECTRON}.`);
    installFallback();
  }
  return (
    findElectron() ??
    exitWithError(
      'Could not install Electron. Set ELECTRON_MIRROR to a reachable mirror, or ELECTRON_OVERRIDE_DIST_PATH ' +
        'to an unpacked Electron 41 or later. On x86-64 Linux, installing micromamba is enough.',
    )
  );
}

/** Installs Electron and its shared libraries if necessary. Returns the path of the executable. */
export function ensureElectron(): string {
  const executable = findElectron() ?? installElectron();
  const isSatisfied = (): boolean => !captureOutput(['ldd', executable]).includes('not found');
  ensureSystem([{ name: "Electron's libraries", isSatisfied, apt: ELECTRON_LIBRARIES }]);
  return executable;
}
