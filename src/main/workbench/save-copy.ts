import fs from 'node:fs';
import path from 'node:path';
import type { Input } from '../../shared/api/index.ts';
import { InputError } from '../core/errors.ts';
import { toFileError } from '../platform/files.ts';
import type { Workspace } from './workspace.ts';

/** Atomically writes a consistent copy of the workspace to `path`, even while other processes write to it. */
export function saveWorkspaceCopy(
  { store }: Workspace,
  { path: file, overwrite }: Input<'saveWorkspaceCopy'>,
): undefined {
  try {
    const destination = fs.existsSync(file) ? requireReplaceable(file, overwrite) : path.resolve(file);
    const tempDirectory = fs.mkdtempSync(path.join(path.dirname(destination), '.hotbench-'));
    try {
      const tempFile = path.join(tempDirectory, 'copy');
      store.copyTo(tempFile, file);
      fs.renameSync(tempFile, destination);
    } finally {
      fs.rmSync(tempDirectory, { recursive: true, force: true });
    }
  } catch (error) {
    throw toFileError(error, file);
  }
}

/** Returns the real path of the existing `file`. */
function requireReplaceable(file: string, overwrite: boolean): string {
  const realPath = fs.realpathSync(file);
  const createError = (cause: string, hint = 'Use another path.'): InputError => new InputError({ file, cause, hint });
  if (!fs.statSync(realPath).isFile()) throw createError('this is not a regular file');
  // SQLite would apply the old -wal file to the new database.
  if (fs.existsSync(`${realPath.replace(/-(wal|shm)$/, '')}-wal`))
    throw createError('this workspace is open or was not closed, so it was not overwritten');
  if (!overwrite) throw createError('the file already exists', 'Use another path, or pass --force to replace it.');
  fs.accessSync(realPath, fs.constants.W_OK);
  return realPath;
}
