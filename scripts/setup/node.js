import { createHash } from 'node:crypto';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { tryRunCommand, exitWithError, captureOutput, logMessage } from '../lib/commands.js';
import { CACHE_DIRECTORY } from '../lib/paths.js';
import { createStagingDirectory } from './cache.js';
import { installFromCondaForge } from './conda.js';

const REQUIRED_MAJOR_VERSION = 24;
const INSTALL_DIRECTORY = join(CACHE_DIRECTORY, `node${REQUIRED_MAJOR_VERSION}`);
const RELEASE_URL = `${process.env.NODEJS_ORG_MIRROR || 'https://nodejs.org/dist'}/latest-v${REQUIRED_MAJOR_VERSION}.x`;

/** @param {string} name */
async function downloadFile(name) {
  const response = await fetch(`${RELEASE_URL}/${name}`);
  if (!response.ok) throw new Error(`${response.url} returned HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

async function installOfficialBuild() {
  const platform = `${process.platform}-${process.arch}`;
  const checksumPattern = new RegExp(`^(\\w+) +(node-v[\\d.]+-${platform}\\.tar\\.gz)$`, 'm');
  const [, checksum, name] = checksumPattern.exec(String(await downloadFile('SHASUMS256.txt'))) ?? [];
  if (!name) throw new Error(`no official build exists for ${platform}`);
  const input = await downloadFile(name);
  if (createHash('sha256').update(input).digest('hex') !== checksum) throw new Error(`SHA-256 mismatch for ${name}`);
  const staging = createStagingDirectory();
  const unpackCommand = ['tar', '-xzf', '-', '--strip-components=1', '-C', staging];
  if (tryRunCommand(unpackCommand, { input, stdio: ['pipe', 'inherit', 'inherit'] }) !== 0)
    throw new Error(`cannot unpack ${name}`);
  rmSync(INSTALL_DIRECTORY, { recursive: true, force: true });
  renameSync(staging, INSTALL_DIRECTORY);
}

/** Returns the path of Node `REQUIRED_MAJOR_VERSION` or later, installing it in the cache if the current one is older. */
export async function ensureNode() {
  if (parseInt(process.versions.node) >= REQUIRED_MAJOR_VERSION) return process.execPath;
  const node = join(INSTALL_DIRECTORY, 'bin/node');
  if (captureOutput([node, '--version'])) return node;

  logMessage(
    `Node ${process.versions.node} is too old for the build tools. Installing Node ${REQUIRED_MAJOR_VERSION} into ${INSTALL_DIRECTORY}.`,
  );
  rmSync(INSTALL_DIRECTORY, { recursive: true, force: true });
  if (installFromCondaForge(INSTALL_DIRECTORY, `nodejs=${REQUIRED_MAJOR_VERSION}`)) return node;
  await installOfficialBuild().catch((error) =>
    exitWithError(
      `Cannot download Node: ${error.message}. Install Node ${REQUIRED_MAJOR_VERSION} or micromamba, then try again.`,
    ),
  );
  return node;
}
