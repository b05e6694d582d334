import fs from 'node:fs';
import path from 'node:path';
import { readArchiveMembers } from '../../platform/archive.ts';
import { computeDigest } from '../../platform/content-cache.ts';
import { summarizeElf } from '../../platform/elf.ts';
import {
  getOutputPath,
  getValue,
  selectArguments,
  selectWords,
  type CompilerArgument,
  type CompilerCommand,
} from '../../toolchain/command-line/compiler-command.ts';
import { splitLinkerArguments } from '../../toolchain/command-line/linker-arguments.ts';
import type { Project } from './project.ts';
import { isCargoHostArtifact, recordRustObject } from './record-rustc-call.ts';
import type { LinkInput, ObjectInput, UnitRecord } from './records.ts';

const ELF_TYPE_OFFSET = 16;
const ET_REL = 1;

/** Records a link that has just run. Its object files are copied, because the build may delete or replace them. */
export function recordLink(
  project: Project,
  driver: string,
  command: CompilerCommand,
  sourceUnits: ReadonlyMap<CompilerArgument, UnitRecord>,
): void {
  const outputPath = getOutputPath(command);
  const outputBytes = fs.readFileSync(outputPath);
  const summary = summarizeElf(outputBytes);
  if (!summary) return;
  if (isRelocatable(outputBytes)) return void (project.state.units[computeDigest(outputBytes)] = null);
  const inputs = isCargoHostArtifact(outputPath) ? [] : collectLinkInputs(project, command, sourceUnits);
  const output = project.cache.put(outputBytes, 'elf');
  project.state.links[summary.loadedDigest] = { driver, directory: command.directory, outputPath, output, inputs };
}

function collectLinkInputs(
  project: Project,
  command: CompilerCommand,
  sourceUnits: ReadonlyMap<CompilerArgument, UnitRecord>,
): LinkInput[] {
  const searchDirectories = selectArguments(command, 'linker')
    .filter(({ words }) => words[0].startsWith('-L'))
    .map((argument) => path.resolve(command.directory, getValue(argument)));
  let isStatic = selectWords(command, 'linker').some((flag) => flag === '-static' || flag === '-static-pie');
  return splitLinkerArguments(command.arguments).flatMap((argument): LinkInput | never[] => {
    const { role, words, language } = argument;
    if (role === 'output' || role === 'dependency' || role === 'side-output' || role === 'language') return [];
    if (role === 'source' || role === 'other-source') {
      const sourceWords = language ? ['-x', language, ...words, '-x', 'none'] : words;
      const unit = sourceUnits.get(argument);
      return unit ? { kind: 'source', words: sourceWords, unit } : { kind: 'words', words: sourceWords };
    }
    if (/^--?(Bstatic|dn|non_shared)$/.test(words[1])) isStatic = true;
    if (/^--?(Bdynamic|dy|call_shared)$/.test(words[1])) isStatic = false;
    const file =
      role === 'library'
        ? findLibrary(getValue(argument), searchDirectories, isStatic)
        : role === 'input' && path.resolve(command.directory, words[0]);
    return (file && readLinkInput(project, file)) || { kind: 'words', words };
  });
}

function findLibrary(name: string, searchDirectories: readonly string[], isStatic: boolean): string | undefined {
  const fileNames = name.startsWith(':') ? [name.slice(1)] : [...(isStatic ? [] : [`lib${name}.so`]), `lib${name}.a`];
  return searchDirectories
    .flatMap((directory) => fileNames.map((fileName) => path.join(directory, fileName)))
    .find((file) => fs.existsSync(file));
}

/** Returns null for a file that later links read in place: a shared library, a script, or an archive without IR. */
function readLinkInput(project: Project, file: string): LinkInput | null {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return null;
  const bytes = fs.readFileSync(file);
  const { units, inputPaths } = project.state;
  const toObjectInput = (object: Buffer): ObjectInput => {
    return { kind: 'object', object: project.cache.put(object, 'o'), unit: units[computeDigest(object)] ?? undefined };
  };
  if (isRelocatable(bytes)) {
    recordRustObject(project, file);
    return toObjectInput(bytes);
  }
  const members = readArchiveMembers(file, bytes);
  if (members?.some((member) => units[computeDigest(member.bytes)])) {
    return {
      kind: 'archive',
      name: path.basename(file),
      members: members.map((member) => toObjectInput(member.bytes)),
    };
  }
  if (!file.startsWith(project.directory + path.sep)) inputPaths[file] = true;
  return null;
}

function isRelocatable(bytes: Buffer): boolean {
  return bytes.toString('latin1', 1, 4) === 'ELF' && bytes[ELF_TYPE_OFFSET] === ET_REL;
}
