import fs from 'node:fs';
import path from 'node:path';
import { getDriverWords } from '../../toolchain/shims/shim-directory.ts';
import type { Artifact } from './artifacts.ts';
import type { Project } from './project.ts';
import type { LinkInput, ObjectInput, UnitRecord } from './records.ts';

/** lld's defaults for these differ from GNU ld's, for which most builds are written. */
const GNU_LD_DEFAULTS = ['-Wl,--undefined-version', '-Wl,-z,nostart-stop-gc'];

/** Each relink sets the linker, LTO mode and profile. The installer strips. */
const OVERRIDDEN_OPTION = /^(-s|-f(use-ld|lto|no-lto|fat-lto|profile-(instr-|sample-)?use).*|--ld-path=.*)$/;
const OVERRIDDEN_LINKER_OPTION = /^(-[sS]|--strip-(all|debug)|--fatal-warnings)$/;

/** A recorded link, to be repeated with other objects. All files are named by cache entries. */
export interface RelinkRequest {
  /** The object that replaces each unit. Null omits the unit, and undefined keeps the original object. */
  getUnitObject(unit: UnitRecord): string | null | undefined;
  /** Objects to link where the first omitted unit was, which keeps the order of static constructors. */
  mergedObjects?: readonly string[];
  /** Objects to link before all others. */
  leadingObjects?: readonly string[];
  leadingFlags?: readonly string[];
  flags?: readonly string[];
}

/** Returns the arguments for clang, without the output. Archives whose members change are written to the cache. */
export async function getRelinkArguments(
  project: Project,
  { link, name }: Artifact,
  request: RelinkRequest,
): Promise<string[]> {
  const { cache, llvm } = project;
  let pendingObjects = request.mergedObjects ?? [];
  const resolveObject = ({ object, unit }: ObjectInput): string | null => {
    const replacement = unit && request.getUnitObject(unit);
    return replacement === undefined ? object : replacement;
  };
  const takeMergedObjects = (): string[] => {
    const paths = pendingObjects.map((entry) => cache.getPath(entry));
    pendingObjects = [];
    return paths;
  };
  const toWords = async (input: LinkInput): Promise<string[]> => {
    if (input.kind === 'words') return isOverridden(input.words) ? [] : input.words;
    if (input.kind === 'archive') {
      const members = input.members.map(resolveObject);
      const mergedPaths = members.includes(null) ? takeMergedObjects() : [];
      return [
        ...mergedPaths,
        await writeArchive(
          project,
          input.name,
          members.filter((member) => member !== null),
          name,
        ),
      ];
    }
    const object = input.kind === 'object' ? resolveObject(input) : request.getUnitObject(input.unit);
    if (object === undefined) return input.kind === 'source' ? input.words : [];
    return object === null ? takeMergedObjects() : [cache.getPath(object)];
  };
  return [
    ...getDriverWords(llvm.tools.clang, link.driver).slice(1),
    ...[
      '-w',
      '-Qunused-arguments',
      '-fuse-ld=lld',
      `--ld-path=${llvm.tools['ld.lld']}`,
      '-Wl,--build-id',
      ...GNU_LD_DEFAULTS,
    ],
    ...(request.leadingObjects ?? []).map((entry) => cache.getPath(entry)),
    ...(request.leadingFlags ?? []),
    ...(await Promise.all(link.inputs.map(toWords))).flat(),
    ...(request.flags ?? []),
  ];
}

/** Returns the cache entry of the output. */
export async function relinkArtifact(
  project: Project,
  artifact: Artifact,
  request: RelinkRequest,
  extension = 'elf',
): Promise<string> {
  const args = await getRelinkArguments(project, artifact, request);
  // `link.output` is the cache key for the libraries and scripts that the link reads in place.
  return project.cache.getOrCreate([artifact.link.output, args], extension, (outputPath) =>
    runLinker(project, artifact, [...args, '-o', outputPath]),
  );
}

export function runLinker(project: Project, { name, link }: Artifact, args: readonly string[]): Promise<unknown> {
  return project.runTool('clang', args, `link ${name}`, link.directory);
}

function isOverridden([option, value]: readonly string[]): boolean {
  return option === '-Xlinker' ? OVERRIDDEN_LINKER_OPTION.test(value) : OVERRIDDEN_OPTION.test(option);
}

/** The archive keeps its `fileName`, to which `--exclude-libs` and linker scripts may refer. */
async function writeArchive(
  project: Project,
  fileName: string,
  members: readonly string[],
  artifactName: string,
): Promise<string> {
  const { cache } = project;
  const entry = await cache.getOrCreate([fileName, members], 'archive', (outputDirectory) => {
    fs.mkdirSync(outputDirectory);
    const args = ['qcDS', path.join(outputDirectory, fileName), ...members.map((member) => cache.getPath(member))];
    return project.runTool('llvm-ar', args, `rebuild ${fileName} for ${artifactName}`);
  });
  return path.join(cache.getPath(entry), fileName);
}
