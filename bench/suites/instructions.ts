import fs from 'node:fs';
import path from 'node:path';
import { runLlvm } from '../../scripts/lib/llvm.ts';
import { openModule } from '../../src/main/formats/registry.ts';
import {
  createInstructionCounter,
  type CountInstructions,
} from '../../src/main/services/benchmark/count-instructions.ts';
import { optimizeModule } from '../../src/main/services/optimize.ts';
import { serializeRecipe } from '../../src/main/services/recipe.ts';
import { getSavedInstructions, sumAppliedEstimates } from '../../src/shared/cost-estimate.ts';
import type { StepRequest } from '../../src/shared/pass-description.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatRatio } from '../lib/table.ts';
import { writeInputs } from '../projects/inputs.ts';
import { PROJECTS, selectProjects } from '../projects/manifest.ts';
import { prepareProjects, ProjectTree } from '../projects/tree.ts';

/** Valgrind is too slow for the whole workloads. */
const INPUT_FRACTION = 0.1;
/** A step must name a pass. Without probes, this one changes nothing. */
const NO_OP_STEP: StepRequest = { passes: ['prefetch'] };
const HEADINGS = [
  'Project',
  'PGO with LTO',
  'Linked IR',
  'Default pipeline',
  'Change',
  'Estimated saving',
  'Measured saving',
  'Estimated over measured',
];

interface Counts {
  rival: number;
  /** Differs from `rival` where the linked IR also holds the C++ library's templates. */
  linkedIr: number;
  optimized: number;
  estimatedSaving: number;
}

const formatMillions = (count: number): string => `${(count / 1e6).toFixed(1)} M`;
const formatChange = (ratio: number): string => `${((ratio - 1) * 100).toFixed(2)}%`;
const getRatio = ({ linkedIr, optimized }: Counts): number => optimized / linkedIr;

/**
 * Counts the instructions that each project executes with and without the default pipeline, libraries included. The
 * counted workload is also the training one, so that the estimate applies to it without scaling.
 */
export const runSuite: Suite = async ({ tempDirectory }) => {
  const environment = { ...prepareProjects(tempDirectory), INPUTS: path.join(tempDirectory, 'short') };
  writeInputs(environment.INPUTS, 'train', INPUT_FRACTION);
  const countInstructions = await createInstructionCounter(tempDirectory);
  const projects = selectProjects(PROJECTS);
  const results: Counts[] = [];
  for (const project of projects) {
    const tree = new ProjectTree(project, path.join(tempDirectory, project.name), environment);
    results.push(await countBuilds(tree, countInstructions));
  }
  const meanRatio = results.reduce((sum, counts) => sum + getRatio(counts), 0) / results.length;
  const rows = results.map((counts, index) => [projects[index].name, ...formatCounts(counts)]);
  console.log(formatMarkdownTable(HEADINGS, [...rows, ['Mean', '', '', '', formatChange(meanRatio), '', '', '']]));
};

function formatCounts(counts: Counts): string[] {
  const { rival, linkedIr, optimized, estimatedSaving } = counts;
  const measuredSaving = linkedIr - optimized;
  return [
    ...[rival, linkedIr, optimized].map(formatMillions),
    formatChange(getRatio(counts)),
    ...[estimatedSaving, measuredSaving].map(formatMillions),
    estimatedSaving === 0 ? '' : formatRatio(estimatedSaving / measuredSaving),
  ];
}

async function countBuilds(tree: ProjectTree, countInstructions: CountInstructions): Promise<Counts> {
  const { directory, environment, project } = tree;
  const recipePath = `${directory}.recipe.json`;
  const modules = new Set<string>();
  const countBuild = async (steps?: StepRequest[]): Promise<number> => {
    if (steps) fs.writeFileSync(recipePath, serializeRecipe({ format: 'llvm', steps }));
    const { artifacts } = tree.runHotbench('--budget=0', ...(steps ? ['--recipe', recipePath] : [])).result;
    for (const { module } of artifacts) if (module) modules.add(path.resolve(directory, module));
    // Valgrind 3.19 cannot read clang's debug information. The next build needs the files as it left them.
    const files = artifacts.map((artifact) => path.resolve(directory, artifact.path));
    for (const file of files) {
      fs.renameSync(file, `${file}.debug`);
      runLlvm('llvm-objcopy', ['--strip-debug', `${file}.debug`, file]);
    }
    const count = await countInstructions({ file: 'sh', args: ['-c', project.run], directory, environment }, 0);
    for (const file of files) fs.renameSync(`${file}.debug`, file);
    return count;
  };
  tree.reset();
  const counts = {
    rival: await countBuild([]),
    linkedIr: await countBuild([NO_OP_STEP]),
    optimized: await countBuild(),
  };
  const remarks = [...modules].flatMap(
    (name) => optimizeModule(openModule({ name, bytes: fs.readFileSync(name) })).steps[0].remarks,
  );
  const estimate = sumAppliedEstimates(remarks);
  return { ...counts, estimatedSaving: estimate ? getSavedInstructions(estimate) : 0 };
}
