import { join } from 'node:path';
import { buildProgram, withTempDirectorySync, getLlvmToolName, runOpt, runProgram } from '../../scripts/lib/llvm.ts';
import type { BuildOptions, Ir, LlvmOptions } from '../../scripts/lib/llvm.ts';

export * from '../../scripts/lib/llvm.ts';

/** Throws with the verifier's diagnostics unless `opt` accepts `ir`. */
export function verifyIr(ir: Ir, options: LlvmOptions = {}) {
  const { stderr, status } = runProgram(
    getLlvmToolName('opt', options.version),
    ['-passes=verify', '-disable-output'],
    ir,
  );
  // For invalid debug info, `opt` only prints a warning and strips it.
  if (status !== 0 || stderr.includes('ignoring invalid debug info')) throw new Error(`Invalid IR:\n${stderr}`);
}

/** Reprints `ir` with `opt`, so that modules that differ only in formatting compare equal. */
export function normalizeIr(ir: Ir, options: LlvmOptions = {}) {
  return runOpt(ir, [], options);
}

/** Builds a module and runs its `main`. */
export function runIr(ir: Ir, options: BuildOptions & { args?: string[] } = {}) {
  return withTempDirectorySync((directory) =>
    runProgram(buildProgram(ir, join(directory, 'program'), options), options.args),
  );
}

/** Runs `main` with lli, which is faster than linking for a small module. */
export function interpretIr(ir: Ir, options: LlvmOptions & { args?: string[] } = {}) {
  return runProgram(getLlvmToolName('lli', options.version), ['-O0', '-', ...(options.args ?? [])], ir);
}
