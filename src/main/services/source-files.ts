import fs from 'node:fs';
import { InputError } from '../core/errors.ts';
import { toFileError } from '../platform/files.ts';
import { convertUtf16ToUtf8 } from '../platform/text-encoding.ts';

const MAX_SOURCE_BYTES = 32 << 20;

/** Reads a source file for display. `file` must be a regular file, because a read from a pipe could block. */
export function readSourceFile(file: string): { bytes: Buffer; text: string } {
  try {
    const bytes = fs.statSync(file).size <= MAX_SOURCE_BYTES ? fs.readFileSync(file) : null;
    if (bytes) return { bytes, text: new TextDecoder().decode(convertUtf16ToUtf8(bytes)) };
  } catch (error) {
    throw toFileError(error, file);
  }
  throw new InputError({ file, cause: 'it is larger than the limit of 32 MiB', hint: 'Open it in an editor.' });
}
