import fs from 'node:fs';
import path from 'node:path';
import { join } from 'shlex';
import { NEWEST_LLVM } from '../../scripts/lib/llvm.ts';
import { BOLT_AND_MIMALLOC } from '../../scripts/setup/llvm.ts';
import { ensureSystem } from '../../scripts/setup/system.ts';
import type { BuildJson } from '../../src/main/cli/serializers/build.ts';
import { compareCandidates, runBenchmark, type Candidate } from '../../src/main/services/benchmark/benchmark.ts';
import type { TimingComparison } from '../../src/shared/measurement.ts';
import { computeGeometricMean } from '../lib/statistics.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { HELD_OUT_PROJECTS, PROJECTS, selectProjects } from '../projects/manifest.ts';
import { prepareProjects, ProjectTree } from '../projects/tree.ts';

const BUDGET_SECONDS = 180;
const ROUND_COUNT = 12;
const LLVM_BIN = `/usr/lib/llvm-${NEWEST_LLVM}/bin`;
const BOLT_FLAGS =
  '-reorder-blocks=ext-tsp -reorder-functions=cdsort -split-functions -split-all-cold -split-eh -icf=safe -use-gnu-stack';
const HEADINGS = ['Project', 'Rival', 'Default', '`--allow heap`', 'Added memory', 'Choices'];

interface ProjectResult {
  cells: string[];
  /** With the default settings, and with the heap. */
  speedups: number[];
}

/**
 * Times the result of `hotbench build` on the test inputs against the faster of PGO with LTO and the same with BOLT,
 * both built by hand. If the environment variable TREES names a directory, the trees in it are kept and reused.
 */
export const runSuite: Suite = async ({ tempDirectory }) => {
  ensureSystem([BOLT_AND_MIMALLOC]);
  const directory = process.env.TREES ?? tempDirectory;
  const environment = prepareProjects(directory);
  for (const projects of [PROJECTS, HELD_OUT_PROJECTS].map(selectProjects).filter(({ length }) => length > 0)) {
    const results: ProjectResult[] = [];
    for (const project of projects) {
      const createTree = (name: string): ProjectTree =>
        new ProjectTree(project, path.join(directory, project.name, name), environment);
      results.push(await compareBuilds(createTree('rival'), createTree('hotbench')));
      console.error(results[results.length - 1].cells.join(' | '));
    }
    const means = [0, 1].map((column) =>
      formatRatio(computeGeometricMean(results.map(({ speedups }) => speedups[column]))),
    );
    console.log(
      `\n${formatMarkdownTable(HEADINGS, [...results.map(({ cells }) => cells), ['Geometric mean', '', ...means, '', '']])}`,
    );
  }
};

async function compareBuilds(rivalTree: ProjectTree, tree: ProjectTree): Promise<ProjectResult> {
  const rivals = buildRivals(rivalTree);
  const { candidates, result } = buildWithHotbench(tree);
  const { timed, rejected } = await runBenchmark([...rivals, ...candidates], {
    budgetSeconds: 0.001,
    minRoundCount: ROUND_COUNT,
  });
  if (rejected.length > 0) throw new Error(`${tree.project.name}, ${rejected[0].name}: ${rejected[0].mismatch}`);
  const [lto, bolt, defaultBuild, heapBuild = defaultBuild] = timed;
  const rival = bolt.time.median < lto.time.median ? bolt : lto;
  const timings = [defaultBuild, heapBuild].map((build) => compareCandidates(rival, build));
  const addedMiB = (Number(heapBuild.peakMemoryBytes) - Number(rival.peakMemoryBytes)) / 2 ** 20;
  const choices =
    result.installed === 'hotbench' ? (result.comparison?.contributions ?? []).map(({ title }) => title) : [];
  return {
    cells: [
      tree.project.name,
      `${formatMilliseconds(rival.time.median)}, ${rival.name}`,
      ...timings.map(formatSpeedup),
      heapBuild === defaultBuild ? '' : `${addedMiB.toFixed(0)} MiB, ${heapBuild.name}`,
      choices.join('; ') || 'None',
    ],
    speedups: timings.map(({ ratio }) => 1 / ratio),
  };
}

export function buildRivals(tree: ProjectTree): Candidate[] {
  const { binary, run } = tree.project;
  const [lto, bolt] = ['lto', 'bolt'].map((name) => `${tree.directory}.${name}`);
  if (!fs.existsSync(bolt)) {
    tree.buildManually('-Wl,--emit-relocs');
    const file = fs.realpathSync(path.join(tree.directory, binary));
    const runBolt = (flags: string, output: string): unknown =>
      tree.runShell(`${LLVM_BIN}/llvm-bolt ${join([lto, '-o', output])} ${flags}`);
    fs.copyFileSync(file, lto);
    runBolt('-instrument -instrumentation-file="$PWD/bolt" -instrumentation-file-append-pid', file);
    tree.runShell(`(${run}) && ${LLVM_BIN}/merge-fdata bolt.*.fdata > merged.fdata`);
    runBolt(`-data=merged.fdata ${BOLT_FLAGS}`, bolt);
  }
  return [createCandidate('LTO', tree, [[binary, lto]]), createCandidate('BOLT', tree, [[binary, bolt]])];
}

/** The heap build is the default's recipe with the heap option that its search offered, so that one search serves both. */
function buildWithHotbench(tree: ProjectTree): { candidates: Candidate[]; result: BuildJson } {
  const { check } = tree.project;
  const recipePath = `${tree.directory}.recipe.json`;
  const build = (name: string, ...args: string[]): { candidate: Candidate; result: BuildJson } => {
    const { result } = tree.runHotbench(...args, ...(check ? ['--check', check] : []));
    fs.writeFileSync(`${tree.directory}.${name}.json`, JSON.stringify(result));
    const copies = result.artifacts.map(({ path: file }, index): [string, string] => [
      file,
      `${tree.directory}.${name}.${index}`,
    ]);
    for (const [file, copy] of copies) fs.copyFileSync(path.join(tree.directory, file), copy);
    return { candidate: createCandidate(name, tree, copies), result };
  };
  if (!fs.existsSync(tree.directory)) tree.reset();
  const { candidate, result } = build('default', `--budget=${BUDGET_SECONDS}`, '--save-recipe', recipePath);
  const offer = result.comparison?.offers.find(({ allow }) => allow === 'heap');
  if (!offer) return { candidates: [candidate], result };
  const recipe = JSON.parse(fs.readFileSync(recipePath, 'utf8'));
  fs.writeFileSync(
    recipePath,
    JSON.stringify({ ...recipe, buildOptions: [...(recipe.buildOptions ?? []), offer.option] }),
  );
  return {
    candidates: [candidate, build(offer.option, '--budget=0', '--allow=heap', '--recipe', recipePath).candidate],
    result,
  };
}

function createCandidate(name: string, tree: ProjectTree, copies: [file: string, copy: string][]): Candidate {
  const { directory, environment, testCommand } = tree;
  const prepare = (): void => copies.forEach(([file, copy]) => fs.copyFileSync(copy, path.join(directory, file)));
  return { name, layouts: [{ prepare, command: { file: 'sh', args: ['-c', testCommand], directory, environment } }] };
}

function formatSpeedup({ ratio, interval: [low, high] }: TimingComparison): string {
  return `${formatRatio(1 / ratio)} (${(1 / high).toFixed(2)}-${(1 / low).toFixed(2)})`;
}
