import path from 'node:path';
import { InputError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { detectCodeKind, detectProfileKind } from '../formats/input-kind.ts';
import { detectFormat } from '../formats/registry.ts';
import { isDirectory } from '../platform/files.ts';
import { readProfileFiles, dropEmptyFiles } from './llvm/profiles.ts';
import { orderModuleFiles, readModuleFile } from './module-files.ts';

/** The files that are merged into one profile. */
export interface ProfileGroup {
  name: string;
  files: InputFile[];
}

/** Matches the expansion of `%m` in a raw profile's name. `%p` alone is indistinguishable from a year or a size. */
const SIGNATURE_SUFFIX = /[-_.]?\d{15,20}_\d+([-_.]\d+)?(?=\.profraw$)/;

/** Separates module files from profiles. Each profile file or directory is one group, and so is all of `merged`. */
export async function classifyFiles(
  paths: readonly string[],
  merged: readonly string[] = [],
): Promise<{ files: InputFile[]; profiles: ProfileGroup[] }> {
  const codeFiles: InputFile[] = [];
  const profileGroups = new Map<string, InputFile[]>();
  for (const inputPath of [...paths, ...merged]) {
    const files = isDirectory(inputPath) ? await readProfileFiles([inputPath]) : [await readModuleFile(inputPath)];
    const groupKey = (merged.includes(inputPath) ? merged[0] : inputPath).replace(SIGNATURE_SUFFIX, '');
    if (files.every(isProfile)) profileGroups.set(groupKey, [...(profileGroups.get(groupKey) ?? []), ...files]);
    else codeFiles.push(...files);
  }
  if (codeFiles.length > 1 && codeFiles.some(isBuildable)) {
    throw new InputError({
      file: (codeFiles.find((file) => !isBuildable(file)) ?? codeFiles[1]).name,
      cause: 'this is not a profile, and only one code file can be opened at a time',
      hint: 'For a program of several files, open its compile_commands.json.',
    });
  }
  const profiles = Array.from(profileGroups, ([groupKey, files]) => ({
    name: path.parse(groupKey).name,
    files: dropEmptyFiles(files),
  }));
  return { files: await orderModuleFiles(codeFiles), profiles };
}

function isProfile({ name, bytes }: InputFile): boolean {
  return (
    /\.(profraw|profdata|gcda)$/.test(name) ||
    (detectCodeKind({ name, bytes }) === null && detectProfileKind(bytes) !== null)
  );
}

function isBuildable(file: InputFile): boolean {
  return detectCodeKind(file) !== null || detectFormat(file)?.capabilities.canBuild === true;
}
