import { DETECTION_BYTES } from '../../core/samples/importers/registry.ts';
import type { InputFile } from '../../formats/format.ts';
import { detectProfileKind } from '../../formats/input-kind.ts';
import { detectFormat } from '../../formats/registry.ts';
import { isRegularFile } from '../../platform/files.ts';
import { openInputStream } from '../../platform/input-stream.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { hasBranchRecords } from '../../toolchain/perf.ts';
import { isTimeProfile } from './load.ts';

/** Separates time profiles from other files by content. `hasModule` tells whether there is code besides `paths`. */
export async function partitionTimeProfiles(
  paths: readonly string[],
  hasModule: boolean,
): Promise<{ timePaths: string[]; otherPaths: string[] }> {
  const files = (await Promise.all(paths.filter(isRegularFile).map(readPrefix))).filter((file) => file !== null);
  // The sample counts beside a JIT dump resemble collapsed stacks.
  if (files.some((file) => detectFormat(file)?.capabilities.canBuild === false))
    return { timePaths: [], otherPaths: [...paths] };
  let timePaths: string[] = [];
  for (const { name } of files) if (await isTimeProfile(name)) timePaths.push(name);
  // With code, a recording with branch records is an LLVM sample profile.
  if (hasModule || timePaths.length < paths.length) {
    const branchRecordings = files.filter(
      ({ bytes }) => detectProfileKind(bytes) === 'perf' && hasBranchRecords(bytes),
    );
    timePaths = timePaths.filter((file) => !branchRecordings.some(({ name }) => name === file));
  }
  return { timePaths, otherPaths: paths.filter((file) => !timePaths.includes(file)) };
}

async function readPrefix(file: string): Promise<InputFile | null> {
  const input = await openInputStream(file, DETECTION_BYTES).catch(ignoreInputError);
  input?.close();
  return input && { name: file, bytes: input.prefix };
}
