import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors.ts';
import { summarizeElf } from '../../platform/elf.ts';
import type { Project } from './project.ts';
import { listLinkWords, listUnits, type LinkRecord } from './records.ts';
import { listBinaries, type TreeSnapshot } from './source-tree.ts';

/** One file that holds an artifact. */
export interface ArtifactCopy {
  file: string;
  /** The llvm-objcopy option that strips a binary as the build stripped this file, or null. */
  stripFlag: '--strip-all' | '--strip-debug' | null;
}

/** An executable or shared library that the build produced. */
export interface Artifact {
  /** The shortest of its paths, relative to the project's directory. */
  name: string;
  link: LinkRecord;
  copies: ArtifactCopy[];
}

/** Finds the outputs of recorded links by their content, wherever the build has moved, copied or stripped them. */
export function findArtifacts({ directory, state }: Project, snapshot: TreeSnapshot): Artifact[] {
  const externalOutputs = Object.values(state.links)
    .map(({ outputPath }) => outputPath)
    .filter((file) => !snapshot.has(file) && fs.lstatSync(file, { throwIfNoEntry: false })?.isFile());
  const artifactsByOutput = new Map<string, Artifact>();
  const files = [...new Set([...listBinaries(snapshot), ...externalOutputs])];
  for (const file of files.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))) {
    const summary = summarizeElf(fs.readFileSync(file));
    const link = summary && state.links[summary.loadedDigest];
    if (!link) continue;
    const artifact = artifactsByOutput.get(link.output) ?? { name: path.relative(directory, file), link, copies: [] };
    const stripFlag = summary.hasDebugInfo ? null : summary.hasSymbolTable ? '--strip-debug' : '--strip-all';
    artifact.copies.push({ file, stripFlag });
    artifactsByOutput.set(link.output, artifact);
  }
  return [...artifactsByOutput.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function hasUnits({ link }: Artifact): boolean {
  return listUnits(link).length > 0;
}

export function isSharedLibrary({ link }: Pick<Artifact, 'link'>): boolean {
  return listLinkWords(link).some((word) => /^--?shared$/.test(word));
}

/** Runs `task` on each of `artifacts`. An artifact that fails is skipped with a warning, unless all fail. */
export async function mapArtifacts<T>(
  project: Project,
  artifacts: readonly Artifact[],
  task: (artifact: Artifact) => Promise<T>,
): Promise<Map<Artifact, T>> {
  const errors: InputError[] = [];
  const runTask = async (artifact: Artifact): Promise<[Artifact, T][]> => {
    try {
      return [[artifact, await task(artifact)]];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error);
      project.warnings.push(`${artifact.name} is not optimized: ${error.message}`);
      return [];
    }
  };
  const results = new Map((await Promise.all(artifacts.map(runTask))).flat());
  if (results.size === 0) throw errors[0];
  return results;
}

/** Deletes the link records that match no artifact. Warns if the build modified an output after linking it. */
export function removeStaleLinks(project: Project, artifacts: readonly Artifact[]): void {
  const { state, directory, warnings } = project;
  const liveOutputs = new Set(artifacts.map(({ link }) => link.output));
  const artifactFiles = new Set(artifacts.flatMap(({ copies }) => copies.map(({ file }) => file)));
  for (const [digest, link] of Object.entries(state.links)) {
    if (liveOutputs.has(link.output)) continue;
    Reflect.deleteProperty(state.links, digest);
    if (artifactFiles.has(link.outputPath) || !fs.existsSync(link.outputPath)) continue;
    warnings.push(
      `${path.relative(directory, link.outputPath)} was changed after it was linked, so it is not optimized.`,
    );
  }
}
