import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { detectFormat, FORMATS } from '../formats/registry.ts';
import { readInput, readPossiblyTruncatedInput, STANDARD_INPUT_NAME } from '../platform/files.ts';

/** Reads a file that may contain a module. Truncated gzip data is left to a format that can report what is missing. */
export function readModuleFile(file: string): Promise<InputFile> {
  return readPossiblyTruncatedInput(file, (bytes) => detectFormat({ bytes })?.detectsTruncation === true);
}

/** Reads the sidecar files in the directory of the input file, such as the annotations of an HHVM dump. */
export async function readSidecarFiles({ name, bytes }: InputFile): Promise<InputFile[]> {
  const names = name === STANDARD_INPUT_NAME ? [] : getSidecarFileNames(bytes);
  const sidecarPath = names.map((sibling) => path.join(path.dirname(name), sibling)).find(fs.existsSync);
  return sidecarPath === undefined ? [] : [await readInput(sidecarPath)];
}

/** Reads the files of one module, main file first. `paths` from a dialog or a drop are in arbitrary order. */
export async function readModuleFiles(paths: readonly string[]): Promise<InputFile[]> {
  return orderModuleFiles(await Promise.all(paths.map(readModuleFile)));
}

export async function orderModuleFiles(files: InputFile[]): Promise<InputFile[]> {
  if (files.length === 0) return [];
  if (files.length === 1) return [files[0], ...(await readSidecarFiles(files[0]))];
  const mainFile =
    files.find(({ bytes }) => getSidecarFileNames(bytes).length > 0) ?? files.find(detectFormat) ?? files[0];
  const sidecarFiles = files.filter((file) => file !== mainFile);
  const unrelatedModule = sidecarFiles.find(
    (file) =>
      detectFormat(file) && [mainFile, file].some((candidate) => !detectFormat(candidate)?.capabilities.canSpanFiles),
  );
  if (!unrelatedModule && detectFormat(mainFile)?.capabilities.canBuild) {
    const hint = 'Open an LLVM module alone or with its profiles.';
    throw new InputError({ file: sidecarFiles[0].name, cause: `the file is not part of ${mainFile.name}`, hint });
  }
  if (!unrelatedModule) return [mainFile, ...sidecarFiles];
  throw new InputError({
    file: unrelatedModule.name,
    cause: `the file is a separate module, not part of ${mainFile.name}`,
    hint: 'Open them one at a time.',
  });
}

function getSidecarFileNames(bytes: Buffer): string[] {
  return FORMATS.flatMap((format) => format.getSidecarFileNames?.(bytes) ?? []);
}
