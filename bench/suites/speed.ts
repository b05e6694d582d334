import { join } from 'node:path';
import { getLlvmToolName } from '../../scripts/lib/llvm.ts';
import { LLVM_CHR, LLVM_LIST } from '../lib/llvm-pipelines.ts';
import { computeGeometricMean } from '../lib/statistics.ts';
import type { Suite, SuiteContext } from '../lib/suite.ts';
import { formatMarkdownTable, formatMebibytes, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { getHotbenchCommand, timeProcesses } from '../lib/timing.ts';

interface BenchmarkCase {
  /** Arguments for `hotbench optimize`. */
  hotbenchArgs: string[];
  /** Arguments for the equivalent `opt` invocation. */
  optArgs: string[];
}

const BENCHMARK_CASES: BenchmarkCase[] = [
  { hotbenchArgs: [], optArgs: [`-passes=${LLVM_LIST}`] },
  { hotbenchArgs: ['--passes', 'chr'], optArgs: [`-passes=${LLVM_CHR}`] },
  { hotbenchArgs: ['--passes', 'chain'], optArgs: ['-passes=pgo-icall-prom'] },
  { hotbenchArgs: ['--passes', 'outline'], optArgs: ['-passes=hotcoldsplit'] },
  { hotbenchArgs: ['--passes', 'partial-inline'], optArgs: ['-passes=partial-inliner'] },
  { hotbenchArgs: ['--passes', 'simplify'], optArgs: ['-passes=instsimplify,simplifycfg,dce'] },
];

const SMALL_MODULE = join(import.meta.dirname, '../inputs/small.ll');

/** The programs included in the primary geometric mean. */
const PRIMARY_PROGRAMS = ['sqlite', 'duktape', 'json', 'rust'];

const HEADINGS = ['Module', 'opt', 'Hotbench', 'Speed-up', 'opt peak', 'Hotbench peak', 'Memory'];

interface Result {
  name: string;
  speedUp: number;
  memory: number;
  row: string[];
}

function runBenchmark(
  name: string,
  file: string,
  benchmarkCase: BenchmarkCase,
  { roundCount, tempDirectory }: SuiteContext,
): Result {
  const [optCost, hotbenchCost] = timeProcesses(
    [
      [getLlvmToolName('opt'), '-S', ...benchmarkCase.optArgs, file, '-o', join(tempDirectory, 'opt.ll')],
      getHotbenchCommand('optimize', file, ...benchmarkCase.hotbenchArgs, '-o', join(tempDirectory, 'hotbench.ll')),
    ],
    roundCount,
    benchmarkCase !== BENCHMARK_CASES[0],
  );
  const speedUp = optCost.seconds / hotbenchCost.seconds;
  const memory = hotbenchCost.peakMiB / optCost.peakMiB;
  const times = [formatMilliseconds(optCost.seconds), formatMilliseconds(hotbenchCost.seconds), formatRatio(speedUp)];
  const peaks = [formatMebibytes(optCost.peakMiB), formatMebibytes(hotbenchCost.peakMiB), formatRatio(memory)];
  return { name, speedUp, memory, row: [name, ...times, ...peaks] };
}

function formatMeanRow(results: Result[]): string[] {
  const formatMean = (metric: 'speedUp' | 'memory'): string =>
    formatRatio(computeGeometricMean(results.map((result) => result[metric])));
  const name = `geometric mean of ${results.map(({ name }) => name).join(', ')}`;
  return [name, '', '', formatMean('speedUp'), '', '', formatMean('memory')];
}

function printReportCost({ corpus, roundCount, tempDirectory }: SuiteContext): void {
  const primaryRatios: number[] = [];
  const rows = corpus.map(({ name, profiledPath }) => {
    const command = getHotbenchCommand('optimize', profiledPath, '-o', join(tempDirectory, 'hotbench.ll'));
    const reportCommand = [...command, '--report', join(tempDirectory, 'report.html')];
    const [plain, withReport] = timeProcesses([command, reportCommand], roundCount, true).map(({ seconds }) => seconds);
    if (PRIMARY_PROGRAMS.includes(name)) primaryRatios.push(withReport / plain);
    return [name, formatMilliseconds(plain), formatMilliseconds(withReport), formatRatio(withReport / plain)];
  });
  if (primaryRatios.length > 1)
    rows.push(['geometric mean of the large modules', '', '', formatRatio(computeGeometricMean(primaryRatios))]);
  console.log('\n`hotbench optimize` without and with `--report`:\n');
  console.log(formatMarkdownTable(['Module', 'Without', 'With', 'Ratio'], rows));
}

export const runSuite: Suite = (context) => {
  for (const benchmarkCase of BENCHMARK_CASES) {
    const results = context.corpus.map(({ name, profiledPath }) =>
      runBenchmark(name, profiledPath, benchmarkCase, context),
    );
    const rows = results.map(({ row }) => row);
    const primaryResults = results.filter(({ name }) => PRIMARY_PROGRAMS.includes(name));
    if (primaryResults.length > 1) rows.push(formatMeanRow(primaryResults));
    if (results.length > Math.max(primaryResults.length, 1)) rows.push(formatMeanRow(results));
    rows.push(runBenchmark('one small function', SMALL_MODULE, benchmarkCase, context).row);
    const hotbenchCommand = ['hotbench optimize', ...benchmarkCase.hotbenchArgs].join(' ');
    console.log(`\n\`${hotbenchCommand}\` against \`opt -S ${benchmarkCase.optArgs.join(' ')}\`, whole processes:\n`);
    console.log(formatMarkdownTable(HEADINGS, rows));
  }
  printReportCost(context);
};
