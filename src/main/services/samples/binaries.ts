import fs from 'node:fs';
import path from 'node:path';
import type { BinaryProblem } from '../../../shared/time.ts';
import { InputError } from '../../core/errors.ts';
import { getBaseName, NONE, type Library } from '../../core/samples/profile.ts';
import {
  readLoadSegments,
  readPltRanges,
  summarizeElf,
  isElfFile,
  type ElfSegment,
  type ElfSummary,
} from '../../platform/elf.ts';
import { isRegularFile } from '../../platform/files.ts';

const MAX_PATH_LENGTH = 4096;
const PROJECT_DEBUG_DIRECTORY = '.hotbench/debug/.build-id';

export interface Binary extends ElfSummary {
  path: string;
  segments: ElfSegment[];
  pltRanges: { start: number; end: number }[];
}

export function readBinary(file: string): Binary | null {
  try {
    const bytes = isRegularFile(file) && isElfFile(file) ? fs.readFileSync(file) : null;
    const summary = bytes && summarizeElf(bytes);
    return (
      summary && {
        ...summary,
        path: path.resolve(file),
        segments: readLoadSegments(bytes),
        pltRanges: readPltRanges(bytes),
      }
    );
  } catch {
    // An unreadable file is reported like a missing one.
    return null;
  }
}

/** Reads the binary that the user specified. Throws unless it is one of `libraries`. */
export function readSpecifiedBinary(file: string, libraries: Library[]): Binary {
  const binary = readBinary(file);
  if (!binary)
    throw new InputError({
      file,
      cause: 'the file is missing or not an ELF binary',
      hint: 'Pass the binary that was profiled.',
    });
  if (libraries.some((library) => isCopyOf(binary, library))) return binary;
  throw new InputError({
    file,
    cause: 'the binary is from another build: the profile has neither its build ID nor, without one, its name',
    hint: 'Pass the binary that was profiled, or record again.',
  });
}

export function isCopyOf(binary: Binary, { path: recordedPath, buildId }: Pick<Library, 'path' | 'buildId'>): boolean {
  if (buildId === null) return getBaseName(binary.path) === getBaseName(recordedPath);
  // perf pads a short build ID with zeros.
  return binary.buildId?.padEnd(buildId.length, '0') === buildId;
}

/** Returns the best copy of `library`, or why there is none. */
export function findBinary(library: Library, specifiedBinary: Binary | null): Binary | BinaryProblem {
  if (specifiedBinary && isCopyOf(specifiedBinary, library)) return specifiedBinary;
  const buildId = /^[\da-f]{4,}$/.exec(library.buildId ?? '')?.[0];
  const parents = Array.from(library.path.slice(0, MAX_PATH_LENGTH).matchAll(/\//g), ({ index }) =>
    library.path.slice(0, index + 1),
  );
  const debugCopies = (buildId ? [buildId, buildId.replace(/(0{8})+$/, '')] : []).flatMap((id) =>
    ['.', ...parents].map((project) =>
      path.join(project, PROJECT_DEBUG_DIRECTORY, id.slice(0, 2), `${id.slice(2)}.debug`),
    ),
  );
  for (const file of new Set([...debugCopies, library.path])) {
    const binary = readBinary(file);
    if (binary && isCopyOf(binary, library)) return binary;
    if (binary && file === library.path) return 'mismatched';
  }
  return isRegularFile(library.path) ? 'unreadable' : 'missing';
}

export function toVirtualAddress({ segments }: Binary, { addressKind }: Library, address: number): number {
  if (address === NONE || addressKind === 'virtual') return address;
  if (addressKind === 'relative') return address + (segments.at(0)?.address ?? 0);
  const segment = segments.find(({ fileOffset, fileSize }) => address >= fileOffset && address < fileOffset + fileSize);
  return segment ? address - segment.fileOffset + segment.address : NONE;
}
