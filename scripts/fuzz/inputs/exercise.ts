import { InputError, UsageError } from '../../../src/main/core/errors.ts';
import { detectCodeKind, detectProfileKind } from '../../../src/main/formats/input-kind.ts';
import { DEFAULT_PIPELINES, PASS_TABLES, openModule } from '../../../src/main/formats/registry.ts';
import type { Module } from '../../../src/main/core/ir/module.ts';
import { buildGraphView } from '../../../src/main/core/view/graph-view.ts';
import { formatGraphSvg } from '../../../src/main/core/view/svg.ts';
import { readModuleFile } from '../../../src/main/services/module-files.ts';
import { readModuleFiles } from '../../../src/main/services/module-files.ts';
import { loadWithCounts } from '../../../src/main/services/ranking.ts';
import { checkRecipeFormat, parseRecipe } from '../../../src/main/services/recipe.ts';
import { rankFunctionCosts } from '../../../src/main/core/samples/function-costs.ts';
import { selectSamples } from '../../../src/main/core/samples/select.ts';
import { drawFlameGraph } from '../../../src/main/services/samples/flame-graph.ts';
import { isTimeProfile, loadTimeProfiles } from '../../../src/main/services/samples/load.ts';
import type { StepRequest } from '../../../src/shared/pass-description.ts';
import type { Random } from '../random.ts';
import type { Sample } from './samples.ts';
import { exerciseToolchain } from './toolchain.ts';
import type { CheckedWorkspace } from './workspace.ts';
import { runStep } from '../../../src/main/services/run-step.ts';

/** The probability that an input reaches each stage. These stages are several times slower than parsing. */
const STAGE_PROBABILITY = { pass: 0.2, layout: 0.1, workspace: 0.1 };

/** Processes the files in `paths` as the CLI and the app do. Returns true if no operation rejected its input. */
export async function exerciseInput(paths: Sample, workspace: CheckedWorkspace, random: Random): Promise<boolean> {
  if (await isTimeProfile(paths.main)) return (await catchUserError(() => exerciseTimeProfile(paths.main))) !== null;
  const moduleFiles = [paths.main, paths.sidecarFile ?? []].flat();
  const [main, ...sidecarFiles] = (await catchUserError(() => readModuleFiles(moduleFiles))) ?? [];
  if (!main || detectProfileKind(main.bytes) !== null) return false;
  if (paths.profile || detectCodeKind(main))
    return !!(await catchUserError(() => exerciseToolchain(main, paths.profile)));

  const isStored = random.nextBoolean(STAGE_PROBABILITY.workspace);
  const module = await catchUserError(() =>
    isStored ? workspace.import(moduleFiles) : openModule(main, { sidecarFiles }),
  );
  if (!module) return false;
  const randomPass = random.pickItem(PASS_TABLES[module.format].passes).name;
  const runAndWrite = (step: StepRequest): Uint8Array[] => [...runStep(module, step, { onRemark() {} }).write()];
  const operations = [
    () => [...module.write({ reprint: true })],
    () => random.nextBoolean(STAGE_PROBABILITY.layout) && renderRandomFunction(module, random),
    () => random.nextBoolean(STAGE_PROBABILITY.pass) && runAndWrite({ passes: [randomPass] }),
    async () => {
      if (isStored) for (const step of await loadSteps(module, paths.recipe)) workspace.apply(step);
      else if (paths.recipe) for (const step of await loadSteps(module, paths.recipe)) runAndWrite(step);
    },
  ];
  let isAccepted = true;
  for (const operation of operations) if ((await catchUserError<unknown>(operation)) === null) isAccepted = false;
  return isAccepted;
}

/** Returns null if `operation` throws an `InputError` or `UsageError`. Any other exception is a bug and propagates. */
async function catchUserError<T>(operation: () => T | Promise<T>): Promise<T | null> {
  try {
    return await operation();
  } catch (error) {
    if (error instanceof InputError || error instanceof UsageError) return null;
    throw error;
  }
}

async function exerciseTimeProfile(path: string): Promise<void> {
  const selection = selectSamples(await loadTimeProfiles([path], {}, {}));
  const invalidCost = rankFunctionCosts(selection).find(
    ({ self, total }) => !(self >= 0 && total >= self && total < Infinity),
  );
  if (invalidCost) throw new Error(`Invalid cost: ${JSON.stringify(invalidCost)}`);
  drawFlameGraph(selection, { title: path, ownPaths: [], baseline: selection });
  drawFlameGraph(selection, { title: path, ownPaths: [], isInverted: true });
}

function renderRandomFunction(module: Module, random: Random): void {
  if (module.listFunctions().length > 0)
    formatGraphSvg(buildGraphView(loadWithCounts(module, random.pickItem(module.listFunctions()).name)));
}

async function loadSteps(module: Module, recipePath?: string): Promise<StepRequest[]> {
  if (!recipePath) return [{ passes: [...DEFAULT_PIPELINES[module.format]] }];
  const recipe = parseRecipe(await readModuleFile(recipePath));
  checkRecipeFormat(recipePath, recipe, module);
  return recipe.steps;
}
