import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withTempDirectorySync, getLlvmToolName, runLlvm, runProgram } from '../../lib/llvm.ts';

export interface Runnable {
  ir: string;
  /** The function that the runner calls. */
  entry: string;
}

export interface BuildConfiguration {
  runner: string;
  version: number;
  level: '-O0' | '-O2';
  /** Runs under Valgrind, which exits at the first out-of-bounds access. */
  usesMemcheck?: boolean;
}

/** Speculated loads may read uninitialized bytes, so only addressability is checked. */
const MEMCHECK_FLAGS = [
  '--quiet',
  '--undef-value-errors=no',
  '--partial-loads-ok=no',
  '--exit-on-first-error=yes',
  '--error-exitcode=1',
];

export function buildRunner(directory: string): string {
  const runner = join(directory, 'runner');
  runLlvm('clang++', ['-O1', '-rdynamic', join(import.meta.dirname, 'runner.cpp'), '-ldl', '-o', runner]);
  return runner;
}

/** Returns each program's stdout, or LLVM's error for it. Links all `programs` at once and bisects on failure. */
export function collectOutputs(programs: Runnable[], build: BuildConfiguration): string[] {
  if (programs.length === 0) return [];
  try {
    return withTempDirectorySync((directory) => linkAndRun(programs, build, directory));
  } catch (error) {
    if (programs.length === 1) return [`rejected: ${(error as Error).message}`];
    const middleIndex = programs.length >> 1;
    return [
      ...collectOutputs(programs.slice(0, middleIndex), build),
      ...collectOutputs(programs.slice(middleIndex), build),
    ];
  }
}

function linkAndRun(programs: Runnable[], build: BuildConfiguration, directory: string): string[] {
  const { runner, version, level, usesMemcheck } = build;
  const files = programs.map(({ ir, entry }) => {
    const file = join(directory, `${entry}.ll`);
    // llvm-link rejects modules with different `ProfileSummary` flags.
    writeFileSync(file, ir.replace('!"ProfileSummary"', `!"Summary of ${entry}"`));
    return file;
  });
  const [linkedPath, library] = [join(directory, 'all.bc'), join(directory, 'all.so')];
  // llvm-link verifies each module, but reports invalid debug info only as a warning.
  runChecked(getLlvmToolName('llvm-link', version), [...files, '-o', linkedPath]);
  // The modules are compiled as for an executable, so `-Bsymbolic` must prevent symbol interposition.
  runLlvm(
    'clang',
    [level, '-w', '-shared', '-fPIC', '-nostdlib', '-Wl,-Bsymbolic,-z,lazy', linkedPath, '-o', library],
    {
      version,
    },
  );
  const args = [library, ...programs.map(({ entry }) => entry)];
  return (usesMemcheck ? runChecked('valgrind', [...MEMCHECK_FLAGS, runner, ...args]) : runChecked(runner, args))
    .split(/^== .*\n/m)
    .slice(1);
}

function runChecked(program: string, args: string[]): string {
  const { stdout, stderr, status } = runProgram(program, args);
  if (status !== 0 || (stderr !== '' && stdout === '')) throw new Error(stderr);
  return stdout;
}
