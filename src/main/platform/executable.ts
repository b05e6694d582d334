import fs from 'node:fs';

/** ELF, 64-bit Mach-O, universal Mach-O, and the `#!` of a script. */
const EXECUTABLE_MAGIC = /^(7f454c46|cffaedfe|cafebabe|2321)/;

/** Whether `file` is a regular file that has execute permission and starts like a program. */
export function isExecutable(file: string): boolean {
  let descriptor: number | undefined;
  try {
    fs.accessSync(file, fs.constants.X_OK);
    if (!fs.statSync(file).isFile()) return false;
    descriptor = fs.openSync(file, 'r');
    const magic = Buffer.alloc(4);
    fs.readSync(descriptor, magic);
    return EXECUTABLE_MAGIC.test(magic.toString('hex'));
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
