import { InputError } from '../../core/errors.ts';
import { ProfileBuilder } from '../../core/samples/builder.ts';
import { importProfile } from '../../core/samples/importers/import-profile.ts';
import { DETECTION_BYTES, detectImporter, GCOV_IMPORTER, IMPORTERS } from '../../core/samples/importers/registry.ts';
import type { SampleProfile } from '../../core/samples/profile.ts';
import type { InputFile } from '../../formats/format.ts';
import { detectCodeKind, detectProfileKind } from '../../formats/input-kind.ts';
import { detectFormat } from '../../formats/registry.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { openInputStream, type InputStream } from '../../platform/input-stream.ts';
import { convertGcda, isGcda } from '../../toolchain/gcov.ts';
import { hasBranchRecords } from '../../toolchain/perf.ts';
import type { TaskContext } from '../task-context.ts';
import { importPerfData } from './perf-data.ts';
import { symbolizeProfile, type SymbolOptions } from './symbolize.ts';

/** A path, `-` for standard input, or a file that was already read. */
export type ProfileSource = string | InputFile;

export interface LoadOptions extends SymbolOptions {
  /** Leaves the frames as the profiler wrote them, and reads no binary. */
  skipsSymbols?: boolean;
}

/** Whether `source` has stacks or a call graph, rather than code or an LLVM profile. Reads only its start. */
export async function isTimeProfile(source: ProfileSource, options: LoadOptions = {}): Promise<boolean> {
  const input = await openInputStream(source, DETECTION_BYTES).catch(ignoreInputError);
  if (!input) return false;
  input.close();
  // With its binary, a recording with branch records is an LLVM sample profile.
  if (detectProfileKind(input.prefix) === 'perf') return !(options.binary && hasBranchRecords(input.prefix));
  if (isGcda(input.prefix)) return true;
  const file = { name: input.name, bytes: input.prefix };
  return !detectCodeKind(file) && !detectFormat(file) && !detectProfileKind(file.bytes) && !!detectImporter(file.bytes);
}

/** Imports each of `sources` by its content, and merges them. */
export async function loadTimeProfiles(
  sources: readonly ProfileSource[],
  options: LoadOptions,
  context: TaskContext,
): Promise<SampleProfile> {
  const builder = new ProfileBuilder();
  let firstProfile: SampleProfile | undefined;
  for (const source of sources) {
    const input = await openInputStream(source, DETECTION_BYTES);
    const profile = await loadProfile(input, options, context).finally(input.close);
    if (sources.length === 1) return profile;
    assertMergeable(input.name, profile, (firstProfile ??= profile));
    builder.addProfile(profile);
  }
  return builder.build();
}

async function loadProfile(input: InputStream, options: LoadOptions, context: TaskContext): Promise<SampleProfile> {
  context.progress?.({ label: `Reading ${input.name}`, fraction: null });
  const kind = detectProfileKind(input.prefix);
  const addSymbols = async (profile: SampleProfile): Promise<SampleProfile> =>
    options.skipsSymbols ? profile : symbolizeProfile(profile, options, context);
  if (kind === 'perf') return addSymbols(await importPerfData(input, context, options.keepsMangledNames));
  if (isGcda(input.prefix))
    return importProfile(GCOV_IMPORTER, input.name, [await convertGcda(input.name, context.signal)], context.warn);
  const importer = kind ? undefined : detectImporter(input.prefix);
  if (importer) {
    const profile = await importProfile(importer, input.name, input.chunks, context.warn);
    return 'parseDocument' in importer ? addSymbols(profile) : profile;
  }
  throw new InputError({
    file: input.name,
    cause: input.prefix.length === 0 ? 'the file is empty' : 'the file is not a time profile',
    hint: `Pass one of: perf.data, .gcda, ${IMPORTERS.map(({ name }) => name).join(', ')}.`,
  });
}

export function assertMergeable(file: string, profile: SampleProfile, firstProfile: SampleProfile): void {
  const listEvents = ({ events }: SampleProfile): string[] => events.map(({ name, unit }) => `${name} (${unit})`);
  const [events, firstEvents] = [listEvents(profile), listEvents(firstProfile)];
  if (events.some((event) => firstEvents.includes(event))) return;
  throw new InputError({
    file,
    cause: `the profile measures ${events.join(', ')}, but the first one measures ${firstEvents.join(', ')}`,
    hint: 'Merge only profiles of the same event.',
  });
}
