import Database from 'better-sqlite3';
import { InputError, type Diagnostic } from '../core/errors.ts';

export const NOT_A_WORKSPACE: Diagnostic = {
  cause: 'this is not a Hotbench workspace',
  hint: 'Specify an existing workspace, or a new file name to create one.',
};

export const UNSUPPORTED_NODE_VERSION: Diagnostic = {
  cause: `workspaces need Node 22.14 or later, and this is Node ${process.versions.node}`,
  hint: 'Run this command with a newer Node. Commands that use no workspace are not affected.',
};

/** Keyed by SQLite's primary result code. */
const SQLITE_DIAGNOSTICS: Partial<Record<string, Diagnostic>> = {
  BUSY: { cause: 'another process is writing to the workspace', hint: 'Wait for it to finish, then try again.' },
  FULL: { cause: 'the disk is full, so nothing was changed', hint: 'Free some space, then try again.' },
  IOERR: {
    cause: 'a disk I/O error occurred, so nothing was changed',
    hint: 'Check that the disk is connected and has free space.',
  },
  READONLY: {
    cause: 'the workspace is read-only',
    hint: 'Make the file, its directory and any -wal and -shm files writable, or work on a copy.',
  },
  CANTOPEN: { cause: 'the workspace cannot be opened', hint: 'Check that it is a file in a writable directory.' },
  CORRUPT: { cause: 'the workspace is corrupt', hint: 'Restore it from a backup, or create a new one.' },
  NOTADB: NOT_A_WORKSPACE,
};

/** Runs `operation`, and rethrows SQLite errors that the user can fix as an `InputError` for `file`. */
export function translateSqliteErrors<T>(file: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const diagnostic = error instanceof Database.SqliteError && SQLITE_DIAGNOSTICS[error.code.split('_')[1]];
    throw diagnostic ? new InputError({ file, ...diagnostic }) : error;
  }
}
