import fs from 'node:fs';
import path from 'node:path';
import { isDirectory } from '../platform/files.ts';

const RAW_MAGIC = '8172666f72706cff';
/** In version 10 of the raw format (LLVM 19 to 22), the build ID follows the header, after its 64-bit length. */
const BINARY_IDS_SIZE_OFFSET = 16;
const BUILD_ID_OFFSET = 136;
/** Linkers put the build ID note in the first page of an executable. */
const PAGE_BYTES = 4096;
const MAX_BINARY_BYTES = 1 << 30;
const PRODUCER = 'clang version ';

/**
 * Returns the major version of the clang that built the program that wrote `bytes`, the raw profile at `name`. The profile has only
 * the build ID, so the executable must be next to it or in the current directory.
 */
export function findProfiledClangMajor(name: string, bytes: Buffer): number | undefined {
  const isRaw = bytes.length > BUILD_ID_OFFSET && bytes.toString('hex', 0, 8) === RAW_MAGIC;
  if (!isRaw || bytes.readUInt32LE(BINARY_IDS_SIZE_OFFSET) === 0) return undefined;
  const buildId = bytes.subarray(BUILD_ID_OFFSET, BUILD_ID_OFFSET + bytes.readUInt32LE(BUILD_ID_OFFSET - 8));
  const binary = [...new Set([path.resolve(path.dirname(name)), process.cwd()])]
    .flatMap((directory) =>
      (isDirectory(directory) ? fs.readdirSync(directory) : []).map((file) => path.join(directory, file)),
    )
    .find((file) => hasBuildId(file, buildId));
  const content = binary === undefined ? undefined : fs.readFileSync(binary);
  const offset = content?.lastIndexOf(PRODUCER) ?? -1;
  return offset < 0 ? undefined : parseInt(content?.toString('latin1', offset + PRODUCER.length, offset + 20) ?? '');
}

function hasBuildId(file: string, buildId: Buffer): boolean {
  let descriptor: number | undefined;
  try {
    const stats = fs.statSync(file);
    if (!stats.isFile() || (stats.mode & 0o111) === 0 || stats.size > MAX_BINARY_BYTES) return false;
    const page = Buffer.alloc(PAGE_BYTES);
    fs.readSync((descriptor = fs.openSync(file, 'r')), page);
    return page.toString('latin1', 1, 4) === 'ELF' && page.includes(buildId);
  } catch {
    // An unreadable file is not a candidate.
    return false;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
