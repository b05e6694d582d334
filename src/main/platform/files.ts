import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { isDatabaseFile } from './database-files.ts';
import { convertUtf16ToUtf8 } from './text-encoding.ts';
import { decompressGzip } from './gunzip.ts';

/** Applies before and after decompression, because file offsets are 32-bit. */
const MAX_INPUT_BYTES = 2 ** 31 - 1;

const TOO_LARGE_ERROR = {
  cause: 'the content is larger than the limit of 2 GiB',
  hint: 'Split it into smaller files.',
};

const QUOTA_ERROR = {
  cause: 'the disk quota or file size limit is exceeded',
  hint: 'Free disk space or use another path.',
};
const DATABASE_FILE_CAUSE = 'this is a workspace or another SQLite database';

const FILE_ERRORS: Record<string, { cause: string; hint: string }> = {
  ENOENT: { cause: 'there is no such file or directory', hint: 'Check the path.' },
  ENOTDIR: { cause: 'a path component is not a directory', hint: 'Check the path.' },
  EISDIR: { cause: 'this is a directory', hint: 'Specify a file.' },
  EACCES: { cause: 'permission is denied', hint: 'Change the permissions or use another path.' },
  EROFS: { cause: 'the file system is read-only', hint: 'Use another path.' },
  ENOSPC: { cause: 'the disk is full', hint: 'Free disk space or use another path.' },
  EDQUOT: QUOTA_ERROR,
  EFBIG: QUOTA_ERROR,
  Z_BUF_ERROR: { cause: 'the gzip data is truncated', hint: 'Copy or compress the file again.' },
  ERR_FS_FILE_TOO_LARGE: TOO_LARGE_ERROR,
  ERR_ENCODING_INVALID_ENCODED_DATA: {
    cause: 'the UTF-16 text is truncated, invalid or too large',
    hint: 'Save it as UTF-8.',
  },
};

/** Converts a file system `error` to an `InputError` for `file`. Returns any other error unchanged. */
export function toFileError(error: unknown, file: string): unknown {
  const { code, errno, message } = error as NodeJS.ErrnoException;
  if (code && code in FILE_ERRORS) return new InputError({ file, ...FILE_ERRORS[code] });
  return errno === undefined ? error : new InputError({ file, cause: message, hint: 'Check the file and try again.' });
}

export function isDirectory(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isDirectory();
}

export function isRegularFile(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

export const STANDARD_INPUT_NAME = '<stdin>';

/** Reads a file, or standard input for `-`, decompresses gzip and converts UTF-16 text to UTF-8. */
export function readInput(file: string): Promise<InputFile> {
  return readPossiblyTruncatedInput(file, () => false);
}

/** Like `readInput`, but returns the content of truncated gzip data if `acceptsTruncated` returns true for it. */
export async function readPossiblyTruncatedInput(
  file: string,
  acceptsTruncated: (content: Buffer) => boolean,
): Promise<InputFile> {
  const name = file === '-' ? STANDARD_INPUT_NAME : file;
  try {
    if (file !== '-' && isDatabaseFile(file)) {
      const hint = 'Open a workspace from the File menu, or pass it with --workspace.';
      throw new InputError({ file, cause: DATABASE_FILE_CAUSE, hint });
    }
    const isStream = file === '-' || !fs.statSync(file).isFile();
    const bytes = isStream ? await readStream(file, name) : fs.readFileSync(file);
    const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const content = isGzip ? await decompressGzip(bytes, MAX_INPUT_BYTES, acceptsTruncated) : bytes;
    if (!content) throw new InputError({ file: name, ...TOO_LARGE_ERROR });
    return { name, bytes: convertUtf16ToUtf8(content) };
  } catch (error) {
    throw toFileError(error, name);
  }
}

/** Enforces `MAX_INPUT_BYTES` while reading, because a pipe or a device has no size and may be unbounded. */
async function readStream(file: string, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === '-' ? process.stdin : fs.createReadStream(file)) {
    chunks.push(chunk as Buffer);
    if ((size += (chunk as Buffer).length) > MAX_INPUT_BYTES) throw new InputError({ file: name, ...TOO_LARGE_ERROR });
  }
  return Buffer.concat(chunks);
}

/** Writes `content` atomically to `file`, or to stdout if `file` is undefined or `-`. */
export function writeOutput(file: string | undefined, content: string | Iterable<Uint8Array>): void {
  const chunks = typeof content === 'string' ? [Buffer.from(content)] : Array.from(content);
  if (file === undefined || file === '-') {
    for (const chunk of chunks) process.stdout.write(chunk);
    return;
  }
  try {
    const existingStats = fs.statSync(file, { throwIfNoEntry: false });
    if (existingStats?.isFile()) assertReplaceable(file);
    if (!existingStats) replaceFile(file, chunks);
    else if (existingStats.isFile()) replaceFile(fs.realpathSync(file), chunks, existingStats.mode);
    else writeChunks(file, chunks);
  } catch (error) {
    throw toFileError(error, file);
  }
}

function assertReplaceable(file: string): void {
  if (isDatabaseFile(file)) {
    throw new InputError({
      file,
      cause: `${DATABASE_FILE_CAUSE}, so it was not overwritten`,
      hint: 'Use another path.',
    });
  }
  // Check write permission explicitly, because a rename would replace a read-only file.
  fs.closeSync(fs.openSync(file, 'a'));
}

function replaceFile(file: string, chunks: Uint8Array[], mode?: number): void {
  const tempFile = path.join(path.dirname(file), `.hotbench-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    writeChunks(tempFile, chunks, mode);
    fs.renameSync(tempFile, file);
  } finally {
    fs.rmSync(tempFile, { force: true });
  }
}

function writeChunks(file: string, chunks: Uint8Array[], mode?: number): void {
  const descriptor = fs.openSync(file, 'w', mode);
  try {
    for (const chunk of chunks) fs.writeFileSync(descriptor, chunk);
  } finally {
    fs.closeSync(descriptor);
  }
}
