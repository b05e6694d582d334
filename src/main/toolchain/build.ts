import fs from 'node:fs';
import path from 'node:path';
import type { IrFile } from './opt.ts';
import { runTool } from '../platform/process.ts';
import type { Toolchain } from './toolchain.ts';

/** A source language other than C whose standard library a program needs. */
export type RuntimeLanguage = 'c++' | 'rust';

/** Compiles textual IR or bitcode and returns the path of the object file. */
export async function compileObject(toolchain: Toolchain, ir: IrFile, flags: readonly string[]): Promise<string> {
  const objectPath = toolchain.createTempPath('module.o');
  await toolchain.run('clang', [...flags, '-w', '-c', '-x', 'ir', '-', '-o', objectPath], {
    major: ir.major,
    directory: toolchain.options.buildDirectory,
    stdin: ir.bytes,
    failure: { file: ir.name, cause: 'clang cannot compile the module', hint: 'Check that it is valid LLVM IR.' },
  });
  return objectPath;
}

export async function assembleIr(toolchain: Toolchain, ir: IrFile, passes: readonly string[] = []): Promise<Buffer> {
  const failure = { file: ir.name, cause: 'LLVM rejects the module', hint: 'Check that it is valid LLVM IR.' };
  return (await toolchain.run('opt', [...passes, '-f'], { major: ir.major, stdin: ir.bytes, failure })).stdout;
}

/** Links with `args` and returns the executable's path. All such paths of one `toolchain` have nearly equal length. */
export async function linkProgram(
  toolchain: Toolchain,
  modules: readonly IrFile[],
  args: readonly string[],
): Promise<string> {
  const program = toolchain.createTempPath('program');
  const hint =
    'Add the required libraries and objects to the link flags (--link). The program must have exactly one main function.';
  await toolchain.run('clang', [...args, '-o', program], {
    major: getNewestMajor(modules),
    directory: toolchain.options.buildDirectory,
    failure: { file: modules[0].name, cause: 'the program does not link', hint },
  });
  return program;
}

/** Returns the link flags for the standard libraries of C and of `languages`. */
export async function getRuntimeLinkFlags(
  toolchain: Toolchain,
  languages: readonly RuntimeLanguage[],
): Promise<string[]> {
  const flags = process.platform === 'win32' ? [] : ['-lm', '-pthread'];
  if (languages.includes('c++')) flags.push('--driver-mode=g++');
  if (!languages.includes('rust')) return flags;
  const failure = { cause: "Rust's standard library was not found", hint: 'Install rustc with rustup.' };
  const { stdout } = await runTool('rustc', ['--print', 'target-libdir'], failure, {
    signal: toolchain.options.signal,
  });
  const directory = stdout.toString().trim();
  const libraries = fs.readdirSync(directory).filter((name) => /^libstd-.*\.(so|dylib)$/.test(name));
  return [...libraries.map((name) => path.join(directory, name)), `-Wl,-rpath,${directory}`, ...flags];
}

export async function linkModules(toolchain: Toolchain, name: string, modules: readonly IrFile[]): Promise<IrFile> {
  const major = getNewestMajor(modules);
  const files = modules.map((ir) => toolchain.writeTempFile('module.ll', ir.bytes));
  const hint = 'The modules must belong to one program. Otherwise process them separately.';
  const failure = { file: name, cause: 'llvm-link cannot link the modules', hint };
  const { stdout } = await toolchain.run('llvm-link', ['-S', ...files], { major, failure });
  return { name, bytes: stdout, major };
}

/** Returns the total size in bytes of the text sections of `program`. */
export async function readCodeSize(toolchain: Toolchain, program: string): Promise<number> {
  const failure = { cause: 'the code size cannot be read', hint: 'Link the program for the host target.' };
  const { stdout } = await toolchain.run('llvm-size', ['-A', program], { failure });
  const sections = stdout.toString().matchAll(/^(?:\.text|__text)\S* +(\d+)/gm);
  return Array.from(sections).reduce((sum, [, size]) => sum + Number(size), 0);
}

export function getNewestMajor(modules: readonly IrFile[]): number | undefined {
  const newestMajor = modules.reduce((major, ir) => Math.max(major, ir.major ?? Infinity), 0);
  return Number.isFinite(newestMajor) ? newestMajor : undefined;
}
