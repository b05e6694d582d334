import fs from 'node:fs';
import path from 'node:path';
import { BUILT_CLI, CACHE_DIRECTORY } from '../../scripts/lib/paths.js';
import { join } from 'shlex';
import { compareCandidates, runBenchmark } from '../../src/main/services/benchmark/benchmark.ts';
import { computeGeometricMean } from '../lib/statistics.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { PROJECTS, selectProjects } from '../projects/manifest.ts';
import { prepareProjects, ProjectTree } from '../projects/tree.ts';

/** Holds the two builds of each project that do not depend on Hotbench. */
const TREES_DIRECTORY = path.join(CACHE_DIRECTORY, 'estimates');
const HEADINGS = ['Project', 'Own flags', 'Instrumented PGO with LTO', 'From perf.data'];

/**
 * Samples one training run of each project's own build with -g, and optimizes the project from that alone. Times the
 * result and instrumented PGO with LTO against the own build, on the test inputs.
 */
export const runSuite: Suite = async ({ tempDirectory, roundCount }) => {
  const environment = prepareProjects(tempDirectory);
  const rows: string[][] = [];
  const speedups: number[][] = [];
  for (const project of selectProjects(PROJECTS)) {
    const [plain, instrumented] = ['plain', 'instrumented'].map(
      (name) => new ProjectTree(project, path.join(TREES_DIRECTORY, project.name, name), environment),
    );
    const sampled = new ProjectTree(project, path.join(tempDirectory, project.name), environment);
    buildOnce(plain, () => plain.buildWithFlags('-g -Wl,--build-id'));
    buildOnce(instrumented, () => instrumented.buildManually());
    buildFromSamples(plain, sampled);
    const candidates = [plain, instrumented, sampled].map(({ directory, testCommand }) => ({
      name: directory,
      layouts: [{ command: { file: 'sh', args: ['-c', testCommand], directory, environment } }],
    }));
    const { timed, rejected } = await runBenchmark(candidates, { budgetSeconds: 0.001, minRoundCount: roundCount });
    if (rejected.length > 0) throw new Error(`${rejected[0].name}: ${rejected[0].mismatch}`);
    const projectSpeedups = timed.slice(1).map((build) => 1 / compareCandidates(timed[0], build).ratio);
    speedups.push(projectSpeedups);
    rows.push([
      project.name,
      formatMilliseconds(timed[0].time.median),
      ...projectSpeedups.map((speedup) => formatRatio(speedup)),
    ]);
    console.error(rows[rows.length - 1].join(' | '));
  }
  const means = [0, 1].map((column) => computeGeometricMean(speedups.map((row) => row[column])));
  console.log(
    formatMarkdownTable(HEADINGS, [...rows, ['Geometric mean', '', ...means.map((mean) => formatRatio(mean))]]),
  );
  console.log(`\nSamples keep ${((100 * (means[1] - 1)) / (means[0] - 1)).toFixed(0)}% of the gain.`);
};

function buildOnce({ directory }: ProjectTree, build: () => void): void {
  if (fs.existsSync(`${directory}.complete`)) return;
  build();
  fs.writeFileSync(`${directory}.complete`, '');
}

function buildFromSamples(plain: ProjectTree, tree: ProjectTree): void {
  const { build, run } = tree.project;
  const recording = `${tree.directory}.data`;
  plain.runShell(join(['perf', 'record', '--no-buildid-cache', '-e', 'cpu-clock', '-o', recording, 'sh', '-c', run]));
  tree.reset();
  tree.runShell(join([process.execPath, BUILT_CLI, 'build', '--build', build, '--profile', recording]));
}
