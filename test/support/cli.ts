import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { runProgram } from '../../scripts/lib/llvm.ts';

/** Runs the CLI from source, so that tests never use a stale build. */
export function runCli(...args: string[]) {
  return runProgram(process.execPath, [join(ROOT, 'src/main/cli/main.ts'), ...args]);
}
