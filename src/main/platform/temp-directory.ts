import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError } from '../core/errors.ts';

const FULL_DISK_CODES = ['ENOSPC', 'EDQUOT'];
/** The `strerror` text with which a tool reports one of `FULL_DISK_CODES`. */
const FULL_DISK_MESSAGE = /No space left on device|Disk quota exceeded/;
/** With less free space than this, any failure of a tool is attributed to the full disk. */
const MIN_FREE_BYTES = 1 << 16;

/** Runs `task` with a new temporary directory, and removes it. A missing or full directory is an `InputError`. */
export async function withTempDirectory<T>(task: (directory: string) => Promise<T>): Promise<T> {
  const directory = createTempDirectory();
  try {
    return await task(directory);
  } catch (error) {
    throw isCausedByFullDisk(error, directory) ? createTempDirectoryError('is full') : error;
  } finally {
    fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

function createTempDirectory(): string {
  try {
    return fs.mkdtempSync(getTempDirectoryPrefix(process.pid));
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (FULL_DISK_CODES.includes(code)) throw createTempDirectoryError('is full');
    throw createTempDirectoryError(code === 'ENOENT' ? 'does not exist' : `is not writable (${code})`);
  }
}

function isCausedByFullDisk(error: unknown, directory: string): boolean {
  if (!(error instanceof Error)) return false;
  if (FULL_DISK_CODES.includes((error as NodeJS.ErrnoException).code ?? '')) return true;
  if (!(error instanceof InputError)) return false;
  if (FULL_DISK_MESSAGE.test(error.message)) return true;
  const { bavail, blocks, bsize } = fs.statfsSync(directory);
  return blocks > 0 && bavail * bsize < MIN_FREE_BYTES;
}

function createTempDirectoryError(state: string): InputError {
  const hint = 'Set TMPDIR to a writable directory with free space.';
  return new InputError({ file: os.tmpdir(), cause: `the temporary directory ${state}`, hint });
}

/** Returns the path prefix of the temporary directories of process `pid`. */
export function getTempDirectoryPrefix(pid: number): string {
  return path.resolve(os.tmpdir(), `hotbench-scratch-${pid}-`);
}

/** Removes the temporary directories of the killed process `pid`. */
export function removeTempDirectories(pid: number): void {
  const { dir, base } = path.parse(getTempDirectoryPrefix(pid));
  try {
    for (const name of fs.readdirSync(dir).filter((entry) => entry.startsWith(base))) {
      fs.rmSync(path.join(dir, name), { recursive: true, force: true, maxRetries: 3 });
    }
  } catch (error) {
    // Not fatal: an orphaned directory only uses disk space.
    console.error(error);
  }
}
