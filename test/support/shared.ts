import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';

/** Third-party test inputs are not in the repository. They are read from `../shared` if it exists. */
export function getSharedPath(...parts: string[]) {
  return join(ROOT, '../shared', ...parts);
}

/** For `describe.skipIf(!hasShared)`. */
export const hasShared = existsSync(getSharedPath('data'));

/** Recursively lists the files under `directory` that end in `suffix`, sorted. Empty if `hasShared` is false. */
export function listSharedFiles(directory: string, suffix: string) {
  if (!hasShared) return [];
  const names = readdirSync(getSharedPath(directory), { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => name.endsWith(suffix))
    .sort()
    .map((name) => getSharedPath(directory, name));
}
