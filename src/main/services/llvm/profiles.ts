import fs from 'node:fs';
import path from 'node:path';
import type { FunctionStats } from '../../../shared/api/functions.ts';
import { InputError } from '../../core/errors.ts';
import type { InputFile } from '../../formats/format.ts';
import { decodeUtf8 } from '../../formats/llvm/annotation/profile-text.ts';
import { readInstrumentationFlags } from '../../formats/input-kind.ts';
import { mergeProfileFiles } from './annotation/profile-file.ts';
import { withToolchain, type ToolOptions } from '../../toolchain/toolchain.ts';
import { isDirectory, readInput } from '../../platform/files.ts';

/** Reads `paths`. A directory expands to its .profraw files, else its .profdata files, else its tree's .gcda files. */
export async function readProfileFiles(paths: readonly string[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  for (const inputPath of paths) {
    for (const file of isDirectory(inputPath) ? listProfileFiles(inputPath) : [inputPath])
      files.push(await readInput(file));
  }
  return dropEmptyFiles(files);
}

/** Drops empty files unless all are empty. A process that is killed or calls exec leaves an empty raw profile. */
export function dropEmptyFiles(files: InputFile[]): InputFile[] {
  const nonEmptyFiles = files.filter(({ bytes }) => bytes.length > 0);
  return nonEmptyFiles.length > 0 ? nonEmptyFiles : files;
}

/** Throws `InputError` if an instrumentation profile among `files` is truncated or corrupt. */
export async function assertProfilesReadable(files: readonly InputFile[], options: ToolOptions): Promise<void> {
  const llvmProfiles = files.filter(
    ({ name, bytes }) => /\.prof(raw|data)$/.test(name) || readInstrumentationFlags(bytes) !== null,
  );
  if (llvmProfiles.length > 0) await withToolchain(options, (toolchain) => mergeProfileFiles(toolchain, llvmProfiles));
}

/** Ranks a profile's functions without code. `weight` is the counter or sample sum; `blockCount` is the counter count. */
export function rankProfileFunctions(
  files: readonly InputFile[],
  options: ToolOptions & { binary?: string } = {},
): Promise<FunctionStats[]> {
  return withToolchain(options, async (toolchain) => {
    const { records } = await mergeProfileFiles(toolchain, files, options.binary);
    return records
      .map(({ symbol, entryCount, totalCount, counterCount }) => ({
        name: decodeUtf8(symbol),
        entryCount,
        weight: totalCount,
        blockCount: counterCount,
      }))
      .sort((a, b) => b.weight - a.weight);
  });
}

function listProfileFiles(directory: string): string[] {
  const names = fs.readdirSync(directory).sort();
  for (const extension of ['.profraw', '.profdata']) {
    const matchingNames = names.filter((name) => name.endsWith(extension));
    if (matchingNames.length > 0) return matchingNames.map((name) => path.join(directory, name));
  }
  const counterFiles = fs
    .readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.gcda'));
  if (counterFiles.length > 0) return counterFiles.sort().map((name) => path.join(directory, name));
  const hint = 'Run the instrumented program first, or specify the profile file.';
  throw new InputError({ file: directory, cause: 'the directory has no .profraw, .profdata or .gcda file', hint });
}
