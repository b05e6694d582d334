import fs from 'node:fs';
import type { BinaryProblem, ProfiledBinary, TimeBreakdown } from '../../../shared/time.ts';
import { computeTimeBreakdown } from '../../core/samples/breakdown.ts';
import { guessOwnPaths } from '../../core/samples/categories.ts';
import type { Library, SampleProfile } from '../../core/samples/profile.ts';
import { selectSamples, type SampleFilter, type SampleSelection } from '../../core/samples/select.ts';
import type { TaskContext } from '../task-context.ts';
import { findBinary, isCopyOf, readBinary } from './binaries.ts';
import { getShortFrameName } from './frame-names.ts';
import { loadTimeProfiles, type LoadOptions, type ProfileSource } from './load.ts';

const MAX_COPIED_BINARY_BYTES = 64 << 20;

/** A symbolized profile that no longer depends on any file. */
export interface TimeProfile {
  profile: SampleProfile;
  binaries: ProfiledBinary[];
  /** The content of own binaries, by build ID. */
  binaryCopies: Map<string, Buffer>;
}

/** Like `loadTimeProfiles`, with the state of each profiled binary. */
export function readTimeProfile(
  sources: readonly ProfileSource[],
  options: LoadOptions,
  context: TaskContext,
): Promise<TimeProfile> {
  return inspectBinaries(options, (loadOptions) => loadTimeProfiles(sources, loadOptions, context));
}

/** Runs `symbolize`, and describes the binaries of the profile that it returns. */
export async function inspectBinaries(
  options: LoadOptions,
  symbolize: (options: LoadOptions) => Promise<SampleProfile>,
): Promise<TimeProfile> {
  const problems = new Map<string, BinaryProblem>();
  const profile = await symbolize({
    ...options,
    onBinaryProblem: (library, problem) => problems.set(getBinaryKey(library), problem),
  });
  const candidates = [options.binary ?? [], options.ownBinaries ?? []].flat().flatMap((file) => readBinary(file) ?? []);
  const guessedPaths = guessOwnPaths(profile);
  const binaries = new Map<string, ProfiledBinary>();
  const binaryCopies = new Map<string, Buffer>();
  for (const library of profile.libraries.filter(({ path }) => path !== '' && !path.startsWith('['))) {
    const { path, buildId } = library;
    const candidate = candidates.find((binary) => isCopyOf(binary, library)) ?? null;
    const isOwn = options.ownBinaries ? candidate !== null : guessedPaths.includes(path);
    const binary = findBinary(library, candidate);
    const locatedPath = typeof binary === 'string' ? null : binary.path;
    const key = getBinaryKey(library);
    binaries.set(key, { path, buildId, isOwn, locatedPath, problem: problems.get(key) ?? null });
    if (isOwn && buildId && locatedPath && fs.statSync(locatedPath).size <= MAX_COPIED_BINARY_BYTES)
      binaryCopies.set(buildId, fs.readFileSync(locatedPath));
  }
  return { profile, binaries: [...binaries.values()], binaryCopies };
}

export function getBinaryKey({ path, buildId }: Pick<Library, 'path' | 'buildId'>): string {
  return `${buildId} ${path}`;
}

export function listOwnPaths(binaries: readonly ProfiledBinary[]): string[] {
  return binaries.filter(({ isOwn }) => isOwn).map(({ path }) => path);
}

export function computeProfileBreakdown(
  { profile, binaries }: Pick<TimeProfile, 'profile' | 'binaries'>,
  filter?: SampleFilter,
): TimeBreakdown {
  return computeSelectionBreakdown(selectSamples(profile, filter), listOwnPaths(binaries));
}

export function computeSelectionBreakdown(selection: SampleSelection, ownPaths: readonly string[]): TimeBreakdown {
  return computeTimeBreakdown(selection, ownPaths, getShortFrameName);
}
