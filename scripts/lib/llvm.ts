import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const NEWEST_LLVM = 22;
export const OLDEST_LLVM = 19;

export type Ir = string | Uint8Array;

export interface LlvmOptions {
  version?: number;
}

export interface BuildOptions extends LlvmOptions {
  /** Additional arguments for clang: libraries, or C files to compile and link. */
  link?: string[];
}

export interface ProgramResult {
  stdout: string;
  stderr: string;
  /** Null if the process was terminated by a signal. */
  status: number | null;
}

/** Runs `program` to completion. Throws only on a spawn failure or after a timeout of five minutes. */
export function runProgram(program: string, args: string[] = [], input?: Ir): ProgramResult {
  const options = { input, encoding: 'utf8', maxBuffer: Infinity, timeout: 300_000 } as const;
  const { stdout, stderr, status, error } = spawnSync(program, args, options);
  // EPIPE only means that the program exited before reading all of `input`; `status` reports the result.
  if (error && (error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  return { stdout, stderr, status };
}

export function getLlvmToolName(name: string, version = NEWEST_LLVM): string {
  return `${name}-${version}`;
}

/** Runs the LLVM tool `name` and returns its stdout. Throws with its stderr on a nonzero exit status. */
export function runLlvm(name: string, args: string[], options: LlvmOptions & { input?: Ir } = {}): string {
  const tool = getLlvmToolName(name, options.version);
  const { stdout, stderr, status } = runProgram(tool, args, options.input);
  if (status !== 0) throw new Error(`${tool} failed:\n${stderr}`);
  return stdout;
}

/** Runs `opt -S` with `args` on `ir`, and returns the output IR. */
export function runOpt(ir: Ir, args: string[], options: LlvmOptions = {}): string {
  return runLlvm('opt', ['-S', ...args], { ...options, input: ir });
}

/** Builds `ir` into the executable `program`, using `llc -O0` for speed. */
export function buildProgram(ir: Ir, program: string, { version, link = [] }: BuildOptions = {}): string {
  const object = `${program}.o`;
  runLlvm('llc', ['-O0', '-relocation-model=pic', '-filetype=obj', '-o', object], { version, input: ir });
  runLlvm('clang', [object, '-o', program, ...link], { version });
  return program;
}

/** Calls the synchronous `callback` with a temporary directory, and removes the directory afterwards. */
export function withTempDirectorySync<T>(callback: (directory: string) => T): T {
  const directory = mkdtempSync(join(tmpdir(), 'hotbench-'));
  try {
    return callback(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
