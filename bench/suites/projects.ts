import path from 'node:path';
import { computeGeometricMean } from '../lib/statistics.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatRatio } from '../lib/table.ts';
import { PROJECTS, selectProjects } from '../projects/manifest.ts';
import { prepareProjects, ProjectTree } from '../projects/tree.ts';

interface BuildTimes {
  manualSeconds: number;
  hotbenchSeconds: number;
  /** A second run with nothing changed, without its training. */
  repeatSeconds: number;
}

/** Times `hotbench build --budget 0` against PGO with LTO by hand, once each. */
export const runSuite: Suite = ({ tempDirectory }) => {
  const environment = prepareProjects(tempDirectory);
  const projects = selectProjects(PROJECTS);
  const results = projects.map((project) =>
    timeBuilds(new ProjectTree(project, path.join(tempDirectory, project.name), environment)),
  );
  const speedups = results.map(({ manualSeconds, hotbenchSeconds }) => manualSeconds / hotbenchSeconds);
  const rows = results.map(({ manualSeconds, hotbenchSeconds, repeatSeconds }, index) => [
    projects[index].name,
    ...[manualSeconds, hotbenchSeconds].map((seconds) => `${seconds.toFixed(1)} s`),
    formatRatio(speedups[index]),
    `${repeatSeconds.toFixed(2)} s`,
    `${((repeatSeconds / manualSeconds) * 100).toFixed(1)}%`,
  ]);
  rows.push(['Geometric mean', '', '', formatRatio(computeGeometricMean(speedups)), '', '']);
  console.log(formatMarkdownTable(['Project', 'By hand', 'Hotbench', 'Speed', 'Second run', 'Of by hand'], rows));
};

function timeBuilds(tree: ProjectTree): BuildTimes {
  const { name, run, check } = tree.project;
  const manualSeconds = tree.buildManually();
  const expectedOutput = tree.runShell(run).stdout;
  tree.reset();
  const [first, second] = [tree.runHotbench('--budget=0'), tree.runHotbench('--budget=0')];
  if (tree.runShell(run).stdout !== expectedOutput) throw new Error(`The output of ${name} differs`);
  if (check) tree.runShell(check);
  return {
    manualSeconds,
    hotbenchSeconds: first.seconds,
    repeatSeconds: second.seconds - second.result.stageSeconds.train,
  };
}
