import { join } from 'node:path';
import { type CorpusProgram, WORKLOADS } from '../../bench/corpus/corpus.ts';
import { buildProgram, withTempDirectorySync, type Ir, runProgram } from '../../scripts/lib/llvm.ts';

export * from '../../bench/corpus/corpus.ts';

/** Builds `ir` as a variant of `program`. Throws unless it prints the expected output for every workload. */
export function checkCorpusOutput(program: CorpusProgram, ir: Ir) {
  withTempDirectorySync((directory) => {
    const executable = buildProgram(ir, join(directory, program.name), {
      version: program.version,
      link: program.linkFlags,
    });
    for (const workload of WORKLOADS) {
      const { stdout, status } = runProgram(executable, [workload]);
      const expected = program.readExpectedOutput(workload);
      if (status !== 0 || stdout !== expected) {
        throw new Error(
          `${program.name} ${workload} exited with status ${status}. Actual stdout:\n${stdout}Expected:\n${expected}`,
        );
      }
    }
  });
}
