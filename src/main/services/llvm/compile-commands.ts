import path from 'node:path';
import { join } from 'shlex';
import type { PlannedCommand } from '../../../shared/toolchain.ts';
import { InputError } from '../../core/errors.ts';
import type { InputFile } from '../../formats/format.ts';
import { detectCodeKind } from '../../formats/input-kind.ts';
import { getDependencyFlags, getDriverMajor, parseClangFlags } from '../../toolchain/command-line/clang-flags.ts';
import { selectArguments, selectWords, toWords } from '../../toolchain/command-line/compiler-command.ts';
import { parseRustcFlags } from '../../toolchain/command-line/rustc-flags.ts';
import { selectStoredFlags, toSingleWord } from '../../toolchain/command-line/stored-flags.ts';
import { readCompileDatabase, type DatabaseEntry } from '../../toolchain/compile-database.ts';
import { inferCompileCommands, type CompileCommand } from '../../toolchain/compile.ts';
import type { Toolchain } from '../../toolchain/toolchain.ts';

export interface SourceOptions {
  /** For a source file: the compiler flags of its build, or its whole command line. */
  compilerFlags?: string[];
  /** For a source file: the compiler's working directory. The file name is relative to it. */
  directory?: string;
  /** For a source file: the output that a dependency file requested by `compilerFlags` describes. */
  dependencyTarget?: string;
  /** For a compilation database with several programs: the one to load. */
  target?: string;
}

/** A source file of the input. */
export interface SourceUnit {
  /** Candidates for the command of the profiled build, most likely first. */
  commands: CompileCommand[];
  /** The build system's target, if it is known. */
  target?: string;
}

export interface SourcePlan {
  units: SourceUnit[];
  /** The effects of the user's commands that `units` omit. */
  warnings: string[];
}

/** Parses the user's commands for `file`, a source file or a compilation database. Runs none of them. */
export async function planSources(toolchain: Toolchain, file: InputFile, options: SourceOptions): Promise<SourcePlan> {
  const kind = detectCodeKind(file);
  if (kind === 'compile-database') return planDatabase(toolchain, file, options);
  if (kind !== 'rust-source') return planClangSource(toolchain, file.name, options);
  const { flags, droppedOptions } = parseRustcFlags(options.compilerFlags ?? []);
  const source = { compiler: 'rustc', file: file.name, flags, directory: options.directory } as const;
  const commands = await inferCompileCommands(toolchain, source);
  return { units: [{ commands }], warnings: formatDroppedOptions(file.name, droppedOptions) };
}

export function toPlannedCommand(toolchain: Toolchain, { commands: [command] }: SourceUnit): PlannedCommand {
  const { directory = '.', major, flags, file } = command;
  return { directory, command: join([toolchain.findTool('clang', major), ...flags, file]) };
}

async function planClangSource(toolchain: Toolchain, file: string, options: SourceOptions): Promise<SourcePlan> {
  const { compilerFlags = [], directory, dependencyTarget } = options;
  const { driver, original, command, droppedOptions } = parseClangFlags(compilerFlags, path.resolve(directory ?? '.'));
  const otherSource = selectWords(original, 'source').find((source) => path.basename(source) !== path.basename(file));
  if (otherSource) {
    const hint = 'Pass several source files to `hotbench record` as arguments, or use compile_commands.json.';
    throw new InputError({ file, cause: `the compiler flags name another source file, ${otherSource}`, hint });
  }
  // A command with its own -o was copied from a build, whose dependency file describes that output.
  const writesDependencies = dependencyTarget !== undefined && selectArguments(original, 'output').length === 0;
  const dependencyFlags = writesDependencies ? getDependencyFlags(original, dependencyTarget) : [];
  const skippedFlags = writesDependencies ? [] : selectWords(original, 'dependency');
  const commands = await inferCompileCommands(toolchain, {
    compiler: 'clang',
    file,
    flags: [...toCompileFlags({ command }), ...dependencyFlags],
    storedFlags: selectStoredFlags(command),
    directory,
  });
  const driverMajor = getDriverMajor(driver);
  const driverCommands = commands.filter(({ major }) => major === driverMajor);
  return {
    units: [{ commands: driverCommands.length > 0 ? driverCommands : commands }],
    warnings: formatDroppedOptions(file, [...droppedOptions, ...skippedFlags]),
  };
}

function planDatabase(toolchain: Toolchain, file: InputFile, { compilerFlags }: SourceOptions): SourcePlan {
  toolchain.findTool('clang');
  const majors = toolchain.getMajorVersions('clang');
  const entries = readCompileDatabase(file, compilerFlags);
  const [source, assembly, unsupportedEntries] = ['source', 'assembly', 'unsupported'].map((kind) =>
    entries.filter((entry) => entry.kind === kind),
  );
  // Assembly has no IR, so the link assembles it. It is stored in the units of its target, or in all if there are none.
  const getAssemblyFlags = (entry: DatabaseEntry): string[] =>
    assembly
      .filter((other) => other.target === entry.target || !source.some((unit) => unit.target === other.target))
      .flatMap(toAssemblyLinkFlags);
  const units = source.map((entry): SourceUnit => {
    const major = majors.find((installedMajor) => installedMajor === getDriverMajor(entry.driver)) ?? majors[0];
    const storedFlags = [...selectStoredFlags(entry.command), ...getAssemblyFlags(entry)];
    const { directory } = entry.command;
    const command = { major, file: entry.file, flags: toCompileFlags(entry), storedFlags, directory };
    return { commands: [{ compiler: 'clang', ...command }], target: entry.target };
  });
  const warnings = formatDroppedOptions(file.name, [...new Set(source.flatMap((entry) => entry.droppedOptions))]);
  if (unsupportedEntries.length > 0) {
    const files = unsupportedEntries.map((entry) => entry.file).join(', ');
    warnings.push(`${file.name}: clang cannot compile ${files}. Add their objects to the link flags.`);
  }
  return { units, warnings };
}

/** Linker inputs are excluded from the compile step. */
function toCompileFlags({ command }: Pick<DatabaseEntry, 'command'>): string[] {
  return toWords({
    ...command,
    arguments: command.arguments.filter(({ role }) => role !== 'input' && role !== 'other-source'),
  });
}

function toAssemblyLinkFlags({ command, file }: DatabaseEntry): string[] {
  const preprocessorFlags = selectArguments(command, 'preprocessor')
    .map((argument) =>
      argument.words[0] === '-isystem' ? { ...argument, words: ['-I', argument.words[1]] } : argument,
    )
    .map((argument) => toSingleWord(argument, command.directory));
  return [...preprocessorFlags, path.resolve(command.directory, file)];
}

function formatDroppedOptions(file: string, options: readonly string[]): string[] {
  return options.length === 0 ? [] : [`${file}: these compiler flags were not applied: ${options.join(' ')}`];
}
