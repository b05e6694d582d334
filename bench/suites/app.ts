import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runOrExit } from '../../scripts/lib/commands.js';
import { ensureElectron } from '../../scripts/setup/electron.ts';
import { DEFAULT_PIPELINES, openModule } from '../../src/main/formats/registry.ts';
import { buildGraphView, FULLY_EXPANDED } from '../../src/main/core/view/graph-view.ts';
import { readInput } from '../../src/main/platform/files.ts';
import { loadWithCounts } from '../../src/main/services/ranking.ts';
import type { App } from '../../scripts/lib/app.ts';
import { timeCytoscapeDagre } from '../app/dagre.ts';
import { withDisplay } from '../app/display.ts';
import { measureLongestTask, timeClickToGraph, timeFilter, timeScroll } from '../app/probes.ts';
import { withApp } from '../app/with-app.ts';
import type { CorpusProgram } from '../corpus/corpus.ts';
import { computeMedian } from '../lib/statistics.ts';
import type { Suite, SuiteContext } from '../lib/suite.ts';
import { formatMarkdownTable, formatMilliseconds, formatRatio } from '../lib/table.ts';

/** The minimum duration that Chromium reports as a long task. */
const LONG_TASK_SECONDS = 0.05;
const LIST_LENGTHS = [1000, 100_000];

/** Prints the time to first paint for Hotbench and cytoscape-dagre. Returns dagre's time in seconds. */
async function benchmarkFirstPaint(
  app: App,
  program: CorpusProgram,
  { roundCount, tempDirectory }: SuiteContext,
): Promise<number> {
  const module = openModule(await readInput(program.profiledPath));
  const bySize = module.listFunctions().toSorted((a, b) => b.blockCount - a.blockCount);
  const [{ name, blockCount }, smallestFunction] = [bySize[0], bySize[bySize.length - 1]];
  await app.open(program.profiledPath);
  await app.selectFunction(smallestFunction.name);
  // After a restart, the function is neither parsed nor laid out.
  await app.restart();
  const times: number[] = [];
  for (let round = 0; round < roundCount; round++) {
    times.push(await timeClickToGraph(app, name));
    await app.selectFunction(smallestFunction.name);
  }
  const func = loadWithCounts(module, name);
  const foldedView = buildGraphView(func);
  const dagreSeconds = await timeCytoscapeDagre(buildGraphView(func, FULLY_EXPANDED), tempDirectory);
  const rows: [string, number][] = [
    [`cytoscape-dagre, all ${blockCount} blocks`, dagreSeconds],
    [
      `cytoscape-dagre, with the same folding, ${foldedView.nodes.length} nodes`,
      await timeCytoscapeDagre(foldedView, tempDirectory),
    ],
    ['Hotbench, first click after startup', times[0]],
    ['Hotbench, median', computeMedian(times)],
  ];
  console.log(`\nTime to paint ${name}. Hotbench's time starts at the click and includes parsing. Dagre runs once.\n`);
  const cells = rows.map(([title, time]) => [title, formatMilliseconds(time), formatRatio(dagreSeconds / time)]);
  console.log(formatMarkdownTable(['Renderer', 'Time', 'Speed-up'], cells));
  return dagreSeconds;
}

async function measureLongestTasks(app: App, program: CorpusProgram): Promise<number[]> {
  const runPipeline = async (): Promise<void> => {
    for (const pass of DEFAULT_PIPELINES.llvm) await app.runPass(pass, 'module');
  };
  const showDiff = async (): Promise<void> => {
    for (const tab of ['Text', 'Graph', 'Diff']) await app.showTab(tab);
  };
  const times: number[] = [];
  for (const action of [() => app.open(program.profiledPath), runPipeline, showDiff])
    times.push(await measureLongestTask(app, action));
  return times;
}

/** `simplify` skips each `optnone` function with a remark, so both lists have `rowCount` rows. */
async function measureListLatencies(app: App, rowCount: number, roundCount: number): Promise<number[]> {
  const file = join(app.directory, 'many.ll');
  const formatDefinition = (_: unknown, index: number): string =>
    `define void @f${index}() noinline optnone {\n  ret void\n}\n`;
  writeFileSync(file, Array.from({ length: rowCount }, formatDefinition).join(''));
  await app.open(file);
  await app.runPass('simplify', 'module');
  await app.showTab('Remarks');
  await app.page.getByRole('group', { name: 'Scope' }).getByText('Module').click();
  await app.waitUntilIdle();
  const times: number[] = [];
  for (const [list, field] of [
    ['Functions by weight', 'Filter functions'],
    ['Remarks', 'Filter remarks'],
  ]) {
    times.push(
      computeMedian(await timeScroll(app, list, roundCount)),
      computeMedian(await timeFilter(app, field, roundCount)),
    );
  }
  return times;
}

async function runBenchmarks(context: SuiteContext): Promise<void> {
  const { corpus, roundCount, tempDirectory } = context;
  const largestProgram = corpus.find(({ name }) => name === 'sqlite') ?? corpus[0];
  const dagreSeconds = await withApp(join(tempDirectory, 'paint'), (app) =>
    benchmarkFirstPaint(app, largestProgram, context),
  );

  const taskRows: string[][] = [];
  const formatTaskDuration = (time: number): string =>
    time > 0 ? formatMilliseconds(time) : `< ${formatMilliseconds(LONG_TASK_SECONDS)}`;
  for (const program of corpus) {
    const times = await withApp(join(tempDirectory, program.name), (app) => measureLongestTasks(app, program));
    taskRows.push([
      program.name,
      ...times.map(formatTaskDuration),
      Math.max(...times, LONG_TASK_SECONDS) < dagreSeconds / 100 ? 'yes' : 'no',
    ]);
  }
  console.log(`\nLongest renderer task. The limit is ${formatMilliseconds(dagreSeconds / 100)}, 1% of dagre's time.\n`);
  console.log(formatMarkdownTable(['Program', 'Opening', 'Optimizing', 'Diffing', 'Within limit'], taskRows));

  const listRows: string[][] = [];
  for (const rowCount of LIST_LENGTHS) {
    const times = await withApp(join(tempDirectory, `list-${rowCount}`), (app) =>
      measureListLatencies(app, rowCount, roundCount),
    );
    listRows.push([rowCount.toLocaleString('en'), ...times.map(formatMilliseconds)]);
  }
  console.log('\nLatency from a scroll or a filter change until the rows are painted.\n');
  console.log(
    formatMarkdownTable(['Rows', 'Scroll functions', 'Filter functions', 'Scroll remarks', 'Filter remarks'], listRows),
  );
}

export const runSuite: Suite = (context) => {
  ensureElectron();
  runOrExit(['npm', 'run', '--silent', 'build']);
  return withDisplay(() => runBenchmarks(context));
};
