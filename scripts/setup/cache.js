import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_DIRECTORY } from '../lib/paths.js';

/** Creates a directory to unpack into, so that a download is renamed into the cache atomically. Removed on exit. */
export function createStagingDirectory() {
  mkdirSync(CACHE_DIRECTORY, { recursive: true });
  const directory = mkdtempSync(join(CACHE_DIRECTORY, 'staging-'));
  process.on('exit', () => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
