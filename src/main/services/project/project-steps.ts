import path from 'node:path';
import type { BuildOption } from '../../../shared/build-options.ts';
import type { StepRequest } from '../../../shared/pass-description.ts';
import { readInput } from '../../platform/files.ts';
import { checkRecipeFormat, parseRecipe } from '../recipe.ts';
import { DEFAULT_PROJECT_STEPS } from './run-passes.ts';

export interface ProjectRecipe {
  steps: readonly StepRequest[];
  /** Absent if the search chooses them. */
  options?: readonly BuildOption[];
}

/** Reads `recipePath`, which is relative to `directory`. Without one, returns the default pipeline. */
export async function readProjectRecipe(directory: string, recipePath?: string): Promise<ProjectRecipe> {
  if (recipePath === undefined) return { steps: DEFAULT_PROJECT_STEPS };
  const file = path.resolve(directory, recipePath);
  const recipe = parseRecipe(await readInput(file));
  checkRecipeFormat(file, recipe, { format: 'llvm', fileName: 'a project' });
  return { steps: recipe.steps, options: recipe.buildOptions ?? [] };
}
