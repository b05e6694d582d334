import fs from 'node:fs';
import path from 'node:path';
import { setSourceFileName } from '../../formats/llvm/ir/source-filename.ts';
import { transformIr } from '../llvm/ir-files.ts';
import type { Artifact } from './artifacts.ts';
import type { Project } from './project.ts';
import { listUnits, type UnitRecord } from './records.ts';

const ambiguousSourcesByArtifact = new WeakMap<Artifact, Set<string>>();

/** Optimizes the IR of `unit` with its recorded flags and `extraFlags`, and returns the cache entry of the object. */
export async function compileUnit(
  project: Project,
  artifact: Artifact,
  unit: UnitRecord,
  extraFlags: readonly string[],
): Promise<string> {
  const input = getAmbiguousSources(artifact).has(unit.source)
    ? await withUniqueSourceName(project, unit)
    : unit.bitcode;
  const args = [...unit.flags, ...extraFlags, '-w', '-Qunused-arguments', '-c', project.cache.getPath(input)];
  return project.cache.getOrCreate(args, 'o', (outputPath) =>
    project.runTool('clang', [...args, '-o', outputPath], `compile the IR of ${unit.source}`, unit.directory),
  );
}

/** Compiles the C `source` of Hotbench's own support code for the ABI of `artifact`, and returns the cache entry. */
export function compileSupportObject(
  project: Project,
  artifact: Artifact,
  source: string,
  name: string,
): Promise<string> {
  const targetFlags = listUnits(artifact.link)[0].flags.filter((flag) => /^-m(32|x32|64)$/.test(flag));
  const { cache } = project;
  const args = [
    ...targetFlags,
    '-O2',
    '-fno-builtin',
    '-w',
    '-fPIC',
    '-c',
    cache.getPath(cache.put(Buffer.from(source), 'c')),
  ];
  return cache.getOrCreate(args, 'o', (outputPath) =>
    project.runTool('clang', [...args, '-o', outputPath], `compile ${name}`),
  );
}

/** Returns the cache entry of `bitcode` as textual IR. */
export function disassembleModule(project: Project, bitcode: string): Promise<string> {
  return project.cache.getOrCreate(bitcode, 'll', (outputPath) => {
    const args = ['-S', '-disable-verify', project.cache.getPath(bitcode), '-o', outputPath];
    return project.runTool('opt', args, 'disassemble the linked IR');
  });
}

/** The source paths that several units share, as `util.c` does under a recursive make, or a file that is built twice. */
function getAmbiguousSources(artifact: Artifact): Set<string> {
  let ambiguousSources = ambiguousSourcesByArtifact.get(artifact);
  if (!ambiguousSources) {
    const sources = listUnits(artifact.link)
      .map(({ source }) => source)
      .sort();
    ambiguousSources = new Set(sources.filter((source, index) => source === sources[index + 1]));
    ambiguousSourcesByArtifact.set(artifact, ambiguousSources);
  }
  return ambiguousSources;
}

/** A profile names a static function by its source path, so equal paths would mix the counts of different functions. */
async function withUniqueSourceName(project: Project, { source, bitcode }: UnitRecord): Promise<string> {
  const { cache } = project;
  const text = await disassembleModule(project, bitcode);
  return cache.getOrCreate([text, source], 'll', async (outputPath) => {
    const file = { name: source, bytes: fs.readFileSync(cache.getPath(text)) };
    const uniqueName = `${source}.${path.parse(bitcode.split(path.sep)[0]).name}`;
    fs.writeFileSync(outputPath, transformIr(file, (module) => setSourceFileName(module, uniqueName)).bytes);
  });
}
