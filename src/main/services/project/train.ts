import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors.ts';
import { computeDigest } from '../../platform/content-cache.ts';
import {
  createProfileRuntimeSource,
  getInstrumentationFlags,
  PROFILE_RUNTIME_LINK_FLAGS,
} from '../../toolchain/profile-runtime.ts';
import { isSharedLibrary, mapArtifacts, type Artifact } from './artifacts.ts';
import { compileSupportObject, compileUnit } from './compile-units.ts';
import { instrumentExternTemplates } from './extern-templates.ts';
import type { ArtifactInstaller } from './installer.ts';
import type { Project } from './project.ts';
import { listUnits } from './records.ts';
import { relinkArtifact } from './relink.ts';
import { listExecutedFunctions } from './trained-units.ts';

/** These stages run after counter insertion, so skipping them shortens the build and changes no count. */
const FAST_BUILD_FLAGS = ['-fno-vectorize', '-fno-slp-vectorize', '-fno-unroll-loops'];
const THREAD_SYMBOLS = ['pthread_create', 'thrd_create', '_M_start_thread', '__kmpc_fork_call', 'GOMP_parallel'];

/** Two runs of one workload differ slightly, for instance by over 1% in Lua, whose hashes depend on addresses. */
const MIN_EQUIVALENT_OVERLAP_PERCENT = 97;

/** Cache entries of binaries or profiles. */
export type EntriesByArtifact = Map<Artifact, string>;

/** An artifact that cannot be instrumented is skipped, with a warning. */
export async function instrumentArtifacts(
  project: Project,
  artifacts: readonly Artifact[],
): Promise<EntriesByArtifact> {
  const flags = [...getInstrumentationFlags({ atomic: mayRunThreads(project, artifacts) }), ...FAST_BUILD_FLAGS];
  const units = artifacts.flatMap(({ link }) => listUnits(link));
  const objects = await project.trackProgress(
    'Instrumenting',
    artifacts.flatMap((artifact) =>
      listUnits(artifact.link).map((unit) => compileUnit(project, artifact, unit, flags)),
    ),
  );
  const objectsByUnit = new Map(units.map((unit, index) => [unit, objects[index]]));
  return mapArtifacts(project, artifacts, async (artifact) =>
    relinkArtifact(project, artifact, {
      getUnitObject: (unit) => objectsByUnit.get(unit),
      leadingObjects: await instrumentExternTemplates(project, artifact, flags),
      flags: [project.cache.getPath(await compileRuntime(project, artifact)), ...PROFILE_RUNTIME_LINK_FLAGS],
    }),
  );
}

/** Runs `command` with the instrumented `binaries` in the tree. Returns a profile for each one that it ran. */
export async function trainArtifacts(
  project: Project,
  installer: ArtifactInstaller,
  binaries: EntriesByArtifact,
  command: string,
): Promise<EntriesByArtifact> {
  const rawRoot = path.join(project.stateDirectory, 'raw');
  fs.rmSync(rawRoot, { recursive: true, force: true });
  for (const [artifact, binary] of binaries) {
    fs.mkdirSync(getRawProfileDirectory(project, artifact), { recursive: true });
    await installer.install(artifact, binary);
  }
  await project.runCommand('training', command);
  const artifacts = [...binaries.keys()];
  const profiles = await Promise.all(
    artifacts.map((artifact) => mergeProfile(project, artifact, binaries.get(artifact) as string)),
  );
  fs.rmSync(rawRoot, { recursive: true, force: true });
  const trainedEntries = artifacts.flatMap((artifact, index) =>
    profiles[index] ? [[artifact, profiles[index]] as const] : [],
  );
  project.state.profiles = Object.fromEntries(
    trainedEntries.map(([artifact, profile]) => [binaries.get(artifact), profile]),
  );
  if (trainedEntries.length > 0) return new Map(trainedEntries);
  throw new InputError({
    cause: 'the training command wrote no profile',
    hint:
      `It must run one of ${artifacts
        .slice(0, 8)
        .map(({ name }) => name)
        .join(', ')} from this tree without ` + 'relinking it, and the program must not crash or end by SIGKILL.',
  });
}

/** A shared library may be loaded by any program, so it counts as threaded unless the project has an executable too. */
function mayRunThreads({ cache }: Project, artifacts: readonly Artifact[]): boolean {
  const hasThreadSymbols = ({ link }: Artifact): boolean => {
    const bytes = fs.readFileSync(cache.getPath(link.output));
    return THREAD_SYMBOLS.some((symbol) => bytes.includes(symbol));
  };
  return artifacts.every(isSharedLibrary) || artifacts.some(hasThreadSymbols);
}

/** Each artifact has its own profile, so that two executables may define the same names. */
function getRawProfileDirectory({ stateDirectory }: Project, { name }: Artifact): string {
  return path.join(stateDirectory, 'raw', computeDigest(name));
}

function compileRuntime(project: Project, artifact: Artifact): Promise<string> {
  const source = createProfileRuntimeSource(getRawProfileDirectory(project, artifact));
  return compileSupportObject(project, artifact, source, 'the profile runtime');
}

/** Returns null if no code of `artifact` ran. The previous profile is kept if it is equivalent, to reuse the cache. */
async function mergeProfile(project: Project, artifact: Artifact, binary: string): Promise<string | null> {
  const { cache, toolchain, state } = project;
  const rawDirectory = getRawProfileDirectory(project, artifact);
  const rawNames = fs.readdirSync(rawDirectory).filter((name) => name.endsWith('.profraw'));
  if (rawNames.length === 0) return null;
  const mergedPath = toolchain.createTempPath('merged.profdata');
  await project.runTool(
    'llvm-profdata',
    ['merge', ...rawNames, '-o', mergedPath],
    `merge the profiles of ${artifact.name}`,
    rawDirectory,
  );
  const profile = cache.put(fs.readFileSync(mergedPath), 'profdata');
  const previous = state.profiles[binary];
  if (previous === profile) return profile;
  const executedNames = await listExecutedFunctions(project, profile);
  if (executedNames.size === 0) return null;
  return previous && (await areProfilesEquivalent(project, previous, profile, executedNames)) ? previous : profile;
}

async function areProfilesEquivalent(
  project: Project,
  previous: string,
  profile: string,
  executedNames: ReadonlySet<string>,
): Promise<boolean> {
  const paths = [previous, profile].map((entry) => project.cache.getPath(entry));
  const [report, previousNames] = await Promise.all([
    project.runTool('llvm-profdata', ['overlap', ...paths], 'compare two profiles'),
    listExecutedFunctions(project, previous),
  ]);
  const overlapPercent = Number(/Edge profile overlap: ([\d.]+)%/.exec(report.toString())?.[1]);
  return (
    overlapPercent >= MIN_EQUIVALENT_OVERLAP_PERCENT && [...executedNames].every((name) => previousNames.has(name))
  );
}
