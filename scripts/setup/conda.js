import { tryRunCommand, isOnPath, captureOutput } from '../lib/commands.js';

const CHANNEL = ['--override-channels', '-c', 'conda-forge'];

const client = ['micromamba', 'mamba'].find(isOnPath);

/**
 * Installs a package from conda-forge into a new environment at `prefix`.
 * @param {string} prefix
 * @param {string} spec A package name with a version, or a package URL.
 * @returns {boolean} Whether the installation succeeded.
 */
export function installFromCondaForge(prefix, spec) {
  return client !== undefined && tryRunCommand([client, 'create', '-y', '-q', '-p', prefix, ...CHANNEL, spec]) === 0;
}

/**
 * @param {string} spec
 * @returns {string | undefined} The package URL. Installing by URL skips the dependencies.
 */
export function findCondaForgeUrl(spec) {
  if (!client) return undefined;
  return JSON.parse(captureOutput([client, 'search', ...CHANNEL, '--json', spec]) || '{}').result?.pkgs?.[0]?.url;
}
