import { readFileSync } from 'node:fs';
import { runOpt, type Ir } from '../../scripts/lib/llvm.ts';
import type { CorpusProgram } from '../corpus/corpus.ts';
import { countBranches, type ExecutionCounts } from './count-branches.ts';

/** Counts what `ir`, a transformed copy of `program`, executes on the `test` workload, and verifies its output. */
export function countOnTestWorkload(program: CorpusProgram, ir: Ir): ExecutionCounts {
  const executionCounts = countBranches(ir, { link: program.linkFlags, args: ['test'] });
  if (executionCounts.status !== 0 || executionCounts.output !== program.readExpectedOutput('test')) {
    throw new Error(
      `${program.name} exited with status ${executionCounts.status} and printed\n${executionCounts.output}`,
    );
  }
  return executionCounts;
}

export function promoteWithLlvm(program: CorpusProgram): string {
  return runOpt(readFileSync(program.profiledPath), ['-passes=pgo-icall-prom']);
}
