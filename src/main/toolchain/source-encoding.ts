import fs from 'node:fs';
import path from 'node:path';
import { toFileError } from '../platform/files.ts';
import { convertUtf16ToUtf8 } from '../platform/text-encoding.ts';
import type { Toolchain } from './toolchain.ts';

/** clang rejects UTF-16. For such a `file`, returns flags that substitute a UTF-8 copy under the same name. */
export function getSourceRemapFlags(toolchain: Toolchain, file: string, directory = '.'): string[] {
  const { bytes, converted } = readSource(path.resolve(directory, file));
  if (converted === bytes) return [];
  return ['-Xclang', '-remap-file', '-Xclang', `${file};${toolchain.writeTempFile('source', converted)}`];
}

function readSource(file: string): { bytes: Buffer; converted: Buffer } {
  try {
    const bytes = fs.readFileSync(file);
    return { bytes, converted: convertUtf16ToUtf8(bytes) };
  } catch (error) {
    throw toFileError(error, file);
  }
}
