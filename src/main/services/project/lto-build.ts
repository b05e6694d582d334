import fs from 'node:fs';
import path from 'node:path';
import { ALL_VALUES_CLANG_FLAGS } from '../../toolchain/value-profile-limits.ts';
import type { Artifact } from './artifacts.ts';
import { compileUnit } from './compile-units.ts';
import { readEstimates } from './estimate.ts';
import { createLinkedBinary, type LinkedBinary } from './linked-binary.ts';
import type { Project } from './project.ts';
import type { UnitRecord } from './records.ts';
import { getRelinkArguments, relinkArtifact, runLinker } from './relink.ts';

const BINARY_NAME = 'binary';

/** The trained units of an artifact after PGO, as bitcode that is ready for the link. */
export interface LtoInput {
  kind: 'full' | 'thin';
  units: ReadonlySet<UnitRecord>;
  /** Cache entries: for full LTO the one linked module, and for ThinLTO one for each of `units`. */
  modules: string[];
}

/** Optimizes each of `units` with `profile`, as `clang -fprofile-use -flto -c` does, and links them for full LTO. */
export async function prepareLtoInput(
  project: Project,
  artifact: Artifact,
  units: ReadonlySet<UnitRecord>,
  profile: string,
  kind: LtoInput['kind'],
): Promise<LtoInput> {
  const estimates = readEstimates(project, profile);
  const profileFlags = estimates ? [] : [`-fprofile-use=${project.cache.getPath(profile)}`];
  const flags = [...profileFlags, `-flto=${kind}`, ...ALL_VALUES_CLANG_FLAGS];
  const modules = await project.trackProgress(
    `Applying the profile to ${artifact.name}`,
    Array.from(units, (unit) =>
      compileUnit(
        project,
        artifact,
        { ...unit, bitcode: estimates?.annotatedModules[unit.bitcode] ?? unit.bitcode },
        flags,
      ),
    ),
  );
  if (kind === 'thin') return { kind, units, modules };
  // The linker resolves the symbols, so it keeps exactly those that the artifact exports or that native code uses.
  const request = {
    getUnitObject: mapUnits(units, modules),
    flags: ['-flto', '-Wl,--lto-emit-llvm', '-Wl,--lto-newpm-passes=verify'],
  };
  return { kind, units, modules: [await relinkArtifact(project, artifact, request, 'o')] };
}

/**
 * Runs LLVM's link-time optimization and code generation on `input`. lld's `--lto-partitions` is not used: it makes
 * internal symbols global, where they collide with those of native objects, and separates `.symver` from its function.
 */
export async function linkLtoInput(
  project: Project,
  artifact: Artifact,
  { kind, units, modules }: LtoInput,
  extraFlags: readonly string[],
): Promise<LinkedBinary> {
  const { cache } = project;
  const omitUnit = (unit: UnitRecord): null | undefined => (units.has(unit) ? null : undefined);
  const inputs =
    kind === 'thin' ? { getUnitObject: mapUnits(units, modules) } : { getUnitObject: omitUnit, mergedObjects: modules };
  const args = await getRelinkArguments(project, artifact, {
    ...inputs,
    flags: [`-flto=${kind}`, getOptimizationLevel(units), ...extraFlags],
  });
  const entry = await cache.getOrCreate([artifact.link.output, args], 'lto', (outputDirectory) => {
    fs.mkdirSync(outputDirectory);
    const outputFlags = [
      `-Wl,--lto-obj-path=${path.join(outputDirectory, 'part')}`,
      '-o',
      path.join(outputDirectory, BINARY_NAME),
    ];
    return runLinker(project, artifact, [...args, ...outputFlags]);
  });
  const objects = fs.readdirSync(cache.getPath(entry)).filter((name) => name !== BINARY_NAME);
  const nativeRequest = {
    getUnitObject: omitUnit,
    mergedObjects: objects.sort().map((name) => path.join(entry, name)),
  };
  return createLinkedBinary(project, artifact, path.join(entry, BINARY_NAME), nativeRequest);
}

function mapUnits(
  units: ReadonlySet<UnitRecord>,
  objects: readonly string[],
): (unit: UnitRecord) => string | undefined {
  const objectsByUnit = new Map(Array.from(units, (unit, index) => [unit, objects[index]]));
  return (unit) => objectsByUnit.get(unit);
}

/** Returns the `-O` flag for linking `units`. Link commands often omit it. */
function getOptimizationLevel(units: ReadonlySet<UnitRecord>): string {
  const levels = Array.from(units, ({ flags }) => flags.findLast((flag) => flag.startsWith('-O')));
  return levels.some((level) => level === '-O3' || level === '-Ofast') ? '-O3' : '-O2';
}
