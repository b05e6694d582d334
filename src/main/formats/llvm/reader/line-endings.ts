import { NEWLINE } from './characters.ts';

const BYTE_ORDER_MARK = Buffer.from([0xef, 0xbb, 0xbf]);
const CARRIAGE_RETURN = 0x0d;

/** Strips a byte order mark and converts line endings to LF. In a file with LFs, a lone CR is retained as data. */
export function normalizeLineEndings(file: Buffer): Buffer {
  const bytes = file.subarray(0, 3).equals(BYTE_ORDER_MARK) ? file.subarray(3) : file;
  if (!bytes.includes(CARRIAGE_RETURN)) return bytes;
  const loneCrReplacement = bytes.subarray(0, -1).includes(NEWLINE) ? CARRIAGE_RETURN : NEWLINE;
  const normalizedBytes = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let offset = 0; offset < bytes.length; offset++) {
    if (bytes[offset] !== CARRIAGE_RETURN) normalizedBytes[length++] = bytes[offset];
    else if (bytes[offset + 1] !== NEWLINE) normalizedBytes[length++] = loneCrReplacement;
  }
  return normalizedBytes.subarray(0, length);
}

export function countNewlines(bytes: Buffer): number {
  let count = 0;
  for (let offset = bytes.indexOf(NEWLINE); offset >= 0; offset = bytes.indexOf(NEWLINE, offset + 1)) count++;
  return count;
}
