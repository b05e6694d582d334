import fs from 'node:fs';
import path from 'node:path';
import packageJson from '../../../../package.json' with { type: 'json' };
import type { ProfileMatch } from '../../../shared/profile-match.ts';
import { BINARY_PROBLEM_TEXTS } from '../../../shared/time.ts';
import { InputError } from '../../core/errors.ts';
import type { LineProfile } from '../../core/estimates/line-profile.ts';
import { LineCountAnnotator, type LineMatch } from '../../formats/llvm/annotation/line-counts.ts';
import { computeDigest } from '../../platform/content-cache.ts';
import { writeOutput } from '../../platform/files.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { loadLineProfile } from '../estimates/load.ts';
import { summarizeLineMatches } from '../llvm/annotation/estimated-counts.ts';
import { transformIr } from '../llvm/ir-files.ts';
import { readProfileFiles } from '../llvm/profiles.ts';
import { mapArtifacts, type Artifact } from './artifacts.ts';
import type { Project } from './project.ts';
import { listUnits, type UnitRecord } from './records.ts';

const EXTENSION = 'estimates';
const MODULE_NAME = 'module.ll';
const MATCH_NAME = 'match.json';
/** Hints become the prior, and do not overwrite the estimates later. Stack slots would have lines but no machine code. */
const PREPARATION_PIPELINE = 'function(lower-expect,sroa)';

/** The user may have restored such a binary since the profile was last mapped. */
const TRANSIENT_PROBLEMS = [BINARY_PROBLEM_TEXTS.missing, BINARY_PROBLEM_TEXTS.mismatched];

/** An artifact's profile in place of a .profdata file. */
interface Estimates {
  /** The cache entry of each unit's annotated IR, by that of its bitcode. Units without counts are omitted. */
  annotatedModules: Record<string, string>;
  executedNames: string[];
}

/**
 * Maps the samples or gcov's counts in `profilePaths` to source lines, and returns the cache entry. Call it before the
 * build, which may replace the profiled binary. A later build finds the entry without that binary.
 */
export async function importLineProfile(
  project: Project,
  profilePaths: readonly string[],
  binary?: string,
): Promise<string> {
  const { cache } = project;
  const resolvePath = (file: string): string => path.resolve(project.directory, file);
  const files = await readProfileFiles(profilePaths.map(resolvePath));
  const key = [files.map(({ bytes }) => computeDigest(bytes)), binary, packageJson.version];
  const mapProfile = (): Promise<LineProfile> => {
    project.reportProgress('Mapping the profile to source lines');
    const context = { signal: project.signal, warn: (message: string) => void project.warnings.push(message) };
    return loadLineProfile(files, { binary: binary && resolvePath(binary) }, context);
  };
  let isCached = true as boolean;
  const entry = await cache.getOrCreate(key, 'lines', async (outputPath) => {
    isCached = false;
    fs.writeFileSync(outputPath, JSON.stringify(await mapProfile()));
  });
  const { mappedBinaries, unmappedBinaries } = readEntry<LineProfile>(project, entry);
  if (isCached && unmappedBinaries.some((text) => TRANSIENT_PROBLEMS.some((problem) => text.endsWith(problem)))) {
    const profile = await mapProfile().catch(ignoreInputError);
    if (profile && profile.mappedBinaries.length > mappedBinaries.length)
      writeOutput(cache.getPath(entry), JSON.stringify(profile));
  }
  return cache.put(fs.readFileSync(cache.getPath(entry)), 'lines');
}

/** Annotates the units of the artifacts that `lineProfile` describes. Returns the cache entry of each one's profile. */
export async function estimateArtifacts(
  project: Project,
  artifacts: readonly Artifact[],
  lineProfile: string,
): Promise<{ profiles: Map<Artifact, string>; untrained: Artifact[]; notes: string[] }> {
  const { cache } = project;
  const profile = readEntry<LineProfile>(project, lineProfile);
  const annotator = new LineCountAnnotator(profile);
  const notes: string[] = [];
  const profiledArtifacts = selectProfiledArtifacts(artifacts, profile);
  const profiles = await mapArtifacts(project, profiledArtifacts, async (artifact) => {
    const units = listUnits(artifact.link);
    const directories = await project.trackProgress(
      `Estimating the counts of ${artifact.name}`,
      units.map((unit) => annotateUnit(project, unit, lineProfile, annotator)),
    );
    const lineMatches = directories.map((directory) => readEntry<LineMatch>(project, path.join(directory, MATCH_NAME)));
    const match = summarizeLineMatches(lineMatches, profile);
    assertFit(artifact, match);
    for (const { kind, message } of match.causes)
      (kind === 'estimated' ? notes : project.warnings).push(`${artifact.name}: ${message}`);
    const annotatedEntries = units
      .map(({ bitcode }, index) => [bitcode, path.join(directories[index], MODULE_NAME)] as const)
      .filter(([, module]) => cache.has(module));
    const estimates: Estimates = {
      annotatedModules: Object.fromEntries(annotatedEntries),
      executedNames: match.functions.flatMap(({ name, totalCount }) => (totalCount > 0 ? name : [])),
    };
    return cache.put(Buffer.from(JSON.stringify(estimates)), EXTENSION);
  });
  return { profiles, untrained: artifacts.filter((artifact) => !profiledArtifacts.includes(artifact)), notes };
}

/** Returns null if the cache entry `profile` is a .profdata file. */
export function readEstimates(project: Project, profile: string): Estimates | null {
  return path.extname(profile) === `.${EXTENSION}` ? readEntry<Estimates>(project, profile) : null;
}

/** Programs often share most of their sources, so prefer those that the profile names. They may have been renamed. */
function selectProfiledArtifacts(artifacts: readonly Artifact[], { mappedBinaries }: LineProfile): readonly Artifact[] {
  const getStem = (file: string): string => path.basename(file).replace(/\.so\b.*/, '.so');
  const stems = new Set(mappedBinaries.map(getStem));
  const namedArtifacts = artifacts.filter(({ copies }) => copies.some(({ file }) => stems.has(getStem(file))));
  return namedArtifacts.length > 0 ? namedArtifacts : artifacts;
}

function assertFit({ name }: Artifact, { status, matchedFraction, causes }: ProfileMatch): void {
  if (status !== 'unfit') return;
  throw new InputError({
    file: name,
    cause: `only ${Math.floor(matchedFraction * 100)}% of the profile matches the code`,
    hint: causes.flatMap(({ kind, message }) => (kind === 'estimated' ? [] : message)).join(' '),
  });
}

function annotateUnit(
  project: Project,
  { bitcode, source }: UnitRecord,
  lineProfile: string,
  annotator: LineCountAnnotator,
): Promise<string> {
  const { cache } = project;
  return cache.getOrCreate([bitcode, lineProfile], 'annotated', async (outputDirectory) => {
    const args = ['-S', `-passes=${PREPARATION_PIPELINE}`, cache.getPath(bitcode)];
    const ir = { name: source, bytes: await project.runTool('opt', args, `read the IR of ${source}`) };
    fs.mkdirSync(outputDirectory);
    let hasCounts = false as boolean;
    const { bytes } = transformIr(ir, (module) => {
      const match = annotator.annotate(module);
      hasCounts = match.functions.some(({ status }) => status === 'matched');
      fs.writeFileSync(path.join(outputDirectory, MATCH_NAME), JSON.stringify(match));
    });
    if (hasCounts) fs.writeFileSync(path.join(outputDirectory, MODULE_NAME), bytes);
  });
}

function readEntry<T>({ cache }: Project, entry: string): T {
  return JSON.parse(fs.readFileSync(cache.getPath(entry), 'utf8'));
}
