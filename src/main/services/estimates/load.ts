import { InputError } from '../../core/errors.ts';
import type { LineProfile } from '../../core/estimates/line-profile.ts';
import { toImportError } from '../../core/samples/importers/import-profile.ts';
import { detectImporter, GCOV_IMPORTER } from '../../core/samples/importers/registry.ts';
import type { InputFile } from '../../formats/format.ts';
import { detectProfileKind } from '../../formats/input-kind.ts';
import { convertGcda, isGcda } from '../../toolchain/gcov.ts';
import { hasBranchRecords } from '../../toolchain/perf.ts';
import { loadTimeProfiles, type LoadOptions } from '../samples/load.ts';
import type { TaskContext } from '../task-context.ts';
import { estimateFromGcov } from './from-gcov.ts';
import { estimateFromSamples } from './from-samples.ts';

/** Whether `file` has samples or gcov's counts. With `options.binary`, branch records are an LLVM profile instead. */
export function isEstimateSource({ bytes }: InputFile, options: LoadOptions): boolean {
  const kind = detectProfileKind(bytes);
  if (kind === 'perf') return !(options.binary && hasBranchRecords(bytes));
  return kind === null && (isGcda(bytes) || detectImporter(bytes) !== undefined);
}

/** Merges `files`, which all have either samples or gcov's counts, into counts by source location. */
export async function loadLineProfile(
  files: readonly InputFile[],
  options: LoadOptions,
  context: TaskContext,
): Promise<LineProfile> {
  const isGcov = ({ bytes }: InputFile): boolean => isGcda(bytes) || detectImporter(bytes) === GCOV_IMPORTER;
  const otherFile = files.find((file) => !isEstimateSource(file, {}) || isGcov(file) !== isGcov(files[0]));
  if (otherFile) {
    throw new InputError({
      file: otherFile.name,
      cause:
        files.length > 1
          ? 'the files are not all samples or all from gcov'
          : 'the file has neither samples nor counts from gcov',
      hint: 'Pass perf.data, pprof, samply or Callgrind files, or else .gcda or gcov JSON files. Profiles of different kinds cannot be merged.',
    });
  }
  if (!isGcov(files[0])) {
    const profile = await loadTimeProfiles(files, { binary: options.binary, skipsSymbols: true }, context);
    context.progress?.({ label: 'Mapping the samples to source lines', fraction: null });
    return estimateFromSamples(files[0].name, profile, options, context);
  }
  const { readGcovFunctions } = await import('../../core/samples/importers/gcov.ts');
  const parts = [];
  for (const { name, bytes } of files) {
    const json = isGcda(bytes) ? await convertGcda(name, context.signal) : bytes;
    try {
      parts.push(readGcovFunctions(json));
    } catch (error) {
      throw toImportError(error, GCOV_IMPORTER, name);
    }
  }
  return estimateFromGcov(parts.flat());
}
