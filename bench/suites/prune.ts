import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runLlvm } from '../../scripts/lib/llvm.ts';
import { WORKLOADS, type CorpusProgram } from '../corpus/corpus.ts';
import { pruneProgram } from '../lib/pruning.ts';
import type { Suite, SuiteContext } from '../lib/suite.ts';
import { formatMarkdownTable, formatRatio } from '../lib/table.ts';
import { timeProcesses } from '../lib/timing.ts';

const HEADINGS = [
  ...['Program', 'Functions pruned', 'Blocks before', 'In hot versions', 'Fraction'],
  ...['Time on train', 'Time on test', 'Program size'],
];

function benchmarkPruning(program: CorpusProgram, { roundCount, tempDirectory }: SuiteContext): string[] {
  const { ir, functionCount, originalBlockCount, hotBlockCount } = pruneProgram(program);
  const prunedPath = join(tempDirectory, 'pruned.ll');
  writeFileSync(prunedPath, ir);
  const builds = [program.profiledPath, prunedPath].map((file, i) => {
    const executable = join(tempDirectory, `program${i}`);
    runLlvm('clang', ['-O2', '-s', file, '-o', executable, ...program.linkFlags]);
    return executable;
  });
  const times = WORKLOADS.map((workload) => {
    const [before, after] = timeProcesses(
      builds.map((executable) => [executable, workload]),
      roundCount,
    );
    return after.seconds / before.seconds;
  });
  const [sizeBefore, sizeAfter] = builds.map((executable) => readFileSync(executable).length);
  const counts = [functionCount, originalBlockCount, hotBlockCount].map((count) => count.toLocaleString('en-US'));
  return [
    program.name,
    ...counts,
    ...[hotBlockCount / originalBlockCount, ...times, sizeAfter / sizeBefore].map(formatRatio),
  ];
}

export const runSuite: Suite = (context) => {
  const rows = context.corpus.map((program) => benchmarkPruning(program, context));
  console.log('\n`prune` with the profile of the training workload, against no pass, both built with `clang -O2`:\n');
  console.log(formatMarkdownTable(HEADINGS, rows));
};
