import path from 'node:path';
import type { PlannedCommand } from '../../../shared/toolchain.ts';
import { InputError } from '../../core/errors.ts';
import type { InputFile } from '../../formats/format.ts';
import { detectCodeKind } from '../../formats/input-kind.ts';
import { readLinkInterface } from '../../formats/llvm/ir/link-interface.ts';
import type { CompileCommand } from '../../toolchain/compile.ts';
import type { Toolchain } from '../../toolchain/toolchain.ts';
import { planSources, toPlannedCommand, type SourceOptions } from './compile-commands.ts';
import { parseIr } from './ir-files.ts';
import { selectTargetUnits } from './select-target.ts';

export interface CompileOptions extends SourceOptions {
  /** Receives the `commands` of a compilation database. None runs unless this returns true. */
  approve?(commands: PlannedCommand[]): boolean | Promise<boolean>;
}

export interface SourceCompiler<Result> {
  /** Compiles one source with one of the candidate `commands`. Returns a result for each codegen unit. */
  compile(commands: CompileCommand[]): Promise<Result[]>;
  getIr(result: Result): InputFile;
}

/** Compiles `file`, a source file or a compilation database, and returns the results that form one program. */
export async function compileSources<Result>(
  toolchain: Toolchain,
  file: InputFile,
  options: CompileOptions,
  { compile, getIr }: SourceCompiler<Result>,
): Promise<Result[]> {
  const { warn } = toolchain.options;
  const { units, warnings } = await planSources(toolchain, file, options);
  const isDatabase = detectCodeKind(file) === 'compile-database';
  if (isDatabase && !(await options.approve?.(units.map((unit) => toPlannedCommand(toolchain, unit))))) {
    const cause = 'its commands were not run, because compiler flags can execute arbitrary code';
    throw new InputError({ file: file.name, cause, hint: 'If you trust them, approve them.' });
  }
  for (const warning of warnings) warn?.(warning);
  if (!isDatabase) return compile(units[0].commands);
  const paths = units.map(({ commands: [command] }) => path.resolve(command.directory ?? '.', command.file));
  const root = findCommonDirectory(paths);
  const linkUnits = [];
  for (const [index, { commands, target }] of units.entries()) {
    const [result] = await compile(commands);
    const symbols = readLinkInterface(parseIr(getIr(result)).symbols);
    linkUnits.push({ result, target, symbols, file: path.relative(root, paths[index]) });
  }
  return selectTargetUnits(linkUnits, { databaseName: file.name, target: options.target, warn }).map(
    ({ result }) => result,
  );
}

function findCommonDirectory(files: readonly string[]): string {
  let directory = path.dirname(files[0]);
  const isInside = (file: string): boolean => file.startsWith(directory + path.sep);
  while (directory !== path.dirname(directory) && !files.every(isInside)) directory = path.dirname(directory);
  return directory;
}
