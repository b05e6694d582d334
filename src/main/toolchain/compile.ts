import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors.ts';
import { selectRustStoredFlags } from './command-line/rustc-flags.ts';
import { findRustc } from './discovery.ts';
import { runOpt, type IrFile } from './opt.ts';
import { runTool, type ToolFailure } from '../platform/process.ts';
import { writeEmptyProfile } from './profdata.ts';
import { getSourceRemapFlags } from './source-encoding.ts';
import type { Toolchain } from './toolchain.ts';

/** The compiler, flags and working directory for one source file. */
export interface CompileCommand {
  compiler: 'clang' | 'rustc';
  /** Major version of the compiler's LLVM. */
  major: number;
  /** The path exactly as the build passes it, because it is part of the profile names of static functions. */
  file: string;
  flags: string[];
  /** For clang: the flags that a later compile or link of the IR needs. */
  storedFlags?: string[];
  directory?: string;
}

export interface CompiledModule extends IrFile {
  storedFlags: string[];
}

/** The start of the line that `-print-before` writes ahead of the module. */
const DUMP_BANNER = '; *** IR Dump';
const FRONT_END_ONLY_FLAGS = ['-Xclang', '-disable-llvm-passes'];

/** Returns candidate commands for the profiled build, most likely first. Options set in `source.flags` do not vary. */
export async function inferCompileCommands(
  toolchain: Toolchain,
  source: Pick<CompileCommand, 'compiler' | 'file' | 'flags' | 'storedFlags' | 'directory'>,
): Promise<CompileCommand[]> {
  const getDefaultsUnlessSet = (flagPattern: RegExp, choices: string[][]): string[][] =>
    source.flags.some((flag) => flagPattern.test(flag)) ? [[]] : choices;
  if (source.compiler === 'clang') {
    toolchain.findTool('clang');
    return getDefaultsUnlessSet(/^-O/, [['-O2'], ['-O0', '-Xclang', '-disable-O0-optnone']]).flatMap((level) =>
      toolchain.getMajorVersions('clang').map((major) => ({ ...source, major, flags: [...level, ...source.flags] })),
    );
  }
  const rustcInfo = await findRustc(toolchain.options.signal);
  if (!rustcInfo)
    throw new InputError({ file: source.file, cause: 'rustc was not found', hint: 'Install it with rustup.' });
  const [edition] = getDefaultsUnlessSet(/^--edition/, [['--edition=2021']]);
  return getDefaultsUnlessSet(/^-O$|opt-level=/, [['-Copt-level=2'], ['-Copt-level=3'], ['-Copt-level=0']]).flatMap(
    (level) =>
      getDefaultsUnlessSet(/codegen-units=/, [['-Ccodegen-units=1'], []]).map((units) => {
        return { ...source, major: rustcInfo.llvmMajor, flags: [...edition, ...level, ...units, ...source.flags] };
      }),
  );
}

/** Returns the IR immediately before `pgo-instr-use`, one module per codegen unit. */
export async function compileForCounters(toolchain: Toolchain, command: CompileCommand): Promise<CompiledModule[]> {
  const dumpDirectory = toolchain.createTempDirectory('dumps');
  const profile = await writeEmptyProfile(toolchain, command.major);
  const dumpFlags = ['-print-before=pgo-instr-use', `-ir-dump-directory=${dumpDirectory}`];
  if (command.compiler === 'rustc') {
    const flags = [`-Cprofile-use=${profile}`, ...dumpFlags.map((flag) => `-Cllvm-args=${flag}`)];
    return runRustc(toolchain, command, flags, dumpDirectory);
  }
  await runClang(toolchain, command, [`-fprofile-use=${profile}`, ...dumpFlags.flatMap((flag) => ['-mllvm', flag])]);
  return readEmittedModules(command, dumpDirectory);
}

export function withLineTables(command: CompileCommand): CompileCommand {
  const flag = command.compiler === 'clang' ? '-gline-tables-only' : '-Cdebuginfo=1';
  return { ...command, flags: [flag, ...command.flags] };
}

/** Returns IR with line tables and no inlining, as a flattened sample profile requires. */
export async function compileForSamples(toolchain: Toolchain, command: CompileCommand): Promise<CompiledModule[]> {
  const commandWithLineTables = withLineTables(command);
  const runSroa = async (ir: CompiledModule): Promise<CompiledModule> => ({
    ...ir,
    bytes: (await runOpt(toolchain, ir, ['-passes=function(sroa)'])).bytes,
  });
  if (command.compiler === 'clang')
    return [await runSroa(await runClang(toolchain, commandWithLineTables, FRONT_END_ONLY_FLAGS))];
  const outputDirectory = toolchain.createTempDirectory('ir');
  const modules = await runRustc(
    toolchain,
    commandWithLineTables,
    ['--emit=llvm-ir', '-Cno-prepopulate-passes'],
    outputDirectory,
  );
  return Promise.all(modules.map(runSroa));
}

/** Returns clang's front-end IR, annotated from the indexed front-end profile at `profilePath` if that is given. */
export async function compileFrontEndIr(
  toolchain: Toolchain,
  command: CompileCommand,
  profilePath?: string,
): Promise<IrFile> {
  const profileFlags = profilePath
    ? [`-fprofile-instr-use=${profilePath}`, '-mllvm', '-enable-value-profiling', '-mllvm', '-system-headers-coverage']
    : [];
  const ir = await runClang(toolchain, command, [...FRONT_END_ONLY_FLAGS, ...profileFlags]);
  return runOpt(toolchain, ir, ['-passes=function(sroa)']);
}

async function runClang(toolchain: Toolchain, command: CompileCommand, extraFlags: string[]): Promise<CompiledModule> {
  const { file, flags, major, directory } = command;
  toolchain.options.progress?.(`Compiling ${file}`);
  const remapFlags = getSourceRemapFlags(toolchain, file, directory);
  const args = [...flags, ...extraFlags, ...remapFlags, '-w', '-S', '-emit-llvm', '-o', '-', '--', file];
  const { stdout } = await toolchain.run('clang', args, { major, directory, failure: createCompileFailure(file) });
  return { name: file, bytes: stdout, major, storedFlags: command.storedFlags ?? [] };
}

async function runRustc(
  toolchain: Toolchain,
  command: CompileCommand,
  extraFlags: string[],
  outputDirectory: string,
): Promise<CompiledModule[]> {
  const { file, flags, directory } = command;
  toolchain.options.progress?.(`Compiling ${file}`);
  const args = [
    ...flags,
    ...extraFlags,
    '--cap-lints=allow',
    '--print=link-args',
    '--out-dir',
    outputDirectory,
    '--',
    file,
  ];
  const { stdout } = await runTool('rustc', args, createCompileFailure(file), {
    directory,
    signal: toolchain.options.signal,
  });
  const storedFlags = selectRustStoredFlags(flags, stdout.toString(), directory ?? '.');
  return readEmittedModules({ ...command, storedFlags }, outputDirectory);
}

function createCompileFailure(file: string): ToolFailure {
  return {
    file,
    cause: 'compilation failed',
    hint: 'Pass the compiler flags of its build (--cflags), such as -I and -D.',
  };
}

function readEmittedModules(
  { file, major, storedFlags = [] }: CompileCommand,
  outputDirectory: string,
): CompiledModule[] {
  const modules = fs
    .readdirSync(outputDirectory)
    .filter((name) => name.endsWith('.ll'))
    .map((name) => fs.readFileSync(path.join(outputDirectory, name)))
    .map((bytes) => (bytes.indexOf(DUMP_BANNER) === 0 ? bytes.subarray(bytes.indexOf('\n') + 1) : bytes))
    .sort(Buffer.compare);
  if (modules.length === 0) {
    const hint = 'Remove flags that stop the compiler before the optimization pipeline.';
    throw new InputError({ file, cause: 'the compiler emitted no IR', hint });
  }
  return modules.map((bytes, unit) => ({
    name: modules.length > 1 ? `${file} (unit ${unit})` : file,
    bytes,
    major,
    storedFlags,
  }));
}
