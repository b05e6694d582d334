import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildProgram, withTempDirectorySync, runOpt, runLlvm, type Ir, type LlvmOptions } from './llvm.ts';

const INCLUDE_DIRECTORY = '/usr/include/csmith';
/** Some csmith programs run for hours. A program that exceeds this timeout is discarded. */
const ORIGINAL_TIMEOUT_MS = 1000;
const TRANSFORMED_TIMEOUT_MS = 60_000;

/** Each flag set yields different IR: debug records, phis, unrolled loops, or allocas with lifetime markers. */
const CLANG_FLAG_SETS = [['-O1', '-g'], ['-O2'], ['-O1', '-Xclang', '-disable-llvm-passes'], ['-Os']];

export interface CsmithOptions extends LlvmOptions {
  /** Flags for clang. The default is `-O1 -g`. */
  flags?: string[];
  /** Arguments for csmith. */
  csmithArgs?: string[];
  /** Whether to run the program instrumented and attach its profile. */
  profiled?: boolean;
}

export interface CsmithProgram {
  ir: string;
  /** The program's stdout. */
  checksum: string;
}

/** Generates and compiles the csmith program for `seed`. Returns null if it exceeds `ORIGINAL_TIMEOUT_MS`. */
export function generateCsmithProgram(seed: number, options: CsmithOptions = {}): CsmithProgram | null {
  const { version, flags = ['-O1', '-g'], csmithArgs = [], profiled = false } = options;
  return withTempDirectorySync((directory) => {
    // csmith writes a file to its working directory.
    const csmithResult = spawnSync('csmith', ['--seed', String(seed), ...csmithArgs], {
      cwd: directory,
      maxBuffer: Infinity,
    });
    if (csmithResult.status !== 0) throw csmithResult.error ?? new Error(`csmith failed on seed ${seed}`);
    const compileArgs = ['-x', 'c', '-w', `-I${INCLUDE_DIRECTORY}`, ...flags, '-S', '-emit-llvm', '-o', '-', '-'];
    const ir = runLlvm('clang', compileArgs, { version, input: csmithResult.stdout });
    const executableIr = profiled ? runOpt(ir, ['-passes=pgo-instr-gen,instrprof'], { version }) : ir;
    const link = profiled ? ['-fprofile-generate'] : [];
    const program = buildProgram(executableIr, join(directory, 'program'), { version, link });
    const checksum = runCsmithProgram(
      program,
      { LLVM_PROFILE_FILE: join(directory, 'run.profraw') },
      ORIGINAL_TIMEOUT_MS,
    );
    if (checksum === null) return null;
    if (!profiled) return { ir, checksum };
    const profile = join(directory, 'run.profdata');
    runLlvm('llvm-profdata', ['merge', join(directory, 'run.profraw'), '-o', profile], { version });
    return { ir: runOpt(ir, ['-passes=pgo-instr-use', `-pgo-test-profile-file=${profile}`], { version }), checksum };
  });
}

/** Builds and runs `ir`, a transformed csmith program. Returns its stdout, or null on a crash or timeout. */
export function runForChecksum(ir: Ir, options: LlvmOptions = {}): string | null {
  return withTempDirectorySync((directory) => runCsmithProgram(buildProgram(ir, join(directory, 'program'), options)));
}

export function runCsmithProgram(program: string, environment = {}, timeoutMs = TRANSFORMED_TIMEOUT_MS): string | null {
  const { status, stdout } = spawnSync(program, {
    env: { ...process.env, ...environment },
    timeout: timeoutMs,
    encoding: 'utf8',
  });
  return status === 0 ? stdout : null;
}

export function getClangFlags(seed: number): string[] {
  return CLANG_FLAG_SETS[seed % CLANG_FLAG_SETS.length];
}
