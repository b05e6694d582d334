import fs from 'node:fs';

const MAGIC = 'SQLite format 3\0';

/** Whether `file`, which must exist, is an SQLite database or the -wal or -shm file of an open one. */
export function isDatabaseFile(file: string): boolean {
  if (!fs.statSync(file).isFile()) return false;
  // Detect an open database by its -shm file: closing any descriptor of it would release this process's POSIX locks.
  if (fs.existsSync(`${fs.realpathSync.native(file).replace(/-(wal|shm)$/, '')}-shm`)) return true;
  const header = Buffer.alloc(MAGIC.length);
  const descriptor = fs.openSync(file, 'r');
  try {
    fs.readSync(descriptor, header);
  } finally {
    fs.closeSync(descriptor);
  }
  return header.toString('latin1') === MAGIC;
}
