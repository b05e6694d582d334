import { z } from 'zod';
import { stepRequestSchema } from '../../shared/api/steps.ts';
import { BUILD_OPTION_NAMES, type BuildOption } from '../../shared/build-options.ts';
import type { FormatName, StepRequest } from '../../shared/pass-description.ts';
import { InputError, UsageError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { FORMATS } from '../formats/registry.ts';
import type { Module } from '../core/ir/module.ts';
import { parseJsonFile } from '../platform/json-file.ts';
import { normalizeRequest } from './run-step.ts';

const RECIPE_VERSION = 1;

/** Steps to replay on a module. A recipe can reference passes, functions and options, but no file or command. */
export interface Recipe {
  format: FormatName;
  /** The snapshot or stage of the input that the first step starts from. */
  snapshot?: string;
  steps: StepRequest[];
  /** Only `hotbench build` applies these. */
  buildOptions?: BuildOption[];
}

const recipeSchema = z.strictObject({
  hotbenchRecipe: z.literal(RECIPE_VERSION, {
    error: ({ input }) =>
      input === undefined
        ? 'missing'
        : `only version ${RECIPE_VERSION} is supported; later versions require a newer Hotbench`,
  }),
  format: z.enum(FORMATS.map(({ name }) => name)),
  snapshot: z.string().optional(),
  steps: z.array(stepRequestSchema.strict()),
  buildOptions: z.array(z.enum(BUILD_OPTION_NAMES)).optional(),
});

export function serializeRecipe({ format, snapshot, steps, buildOptions }: Recipe): string {
  return `${JSON.stringify({ hotbenchRecipe: RECIPE_VERSION, format, snapshot, steps, buildOptions }, null, 2)}\n`;
}

/** Parses `file` and validates the passes and options of every step, without running them. */
export function parseRecipe(file: InputFile): Recipe {
  const hint = 'Correct it, or save it again from the app or with --save-recipe.';
  const { format, snapshot, steps, buildOptions } = parseJsonFile(file, recipeSchema, 'valid recipe', hint);
  const normalizedSteps = steps.map((step, index) => {
    try {
      return normalizeRequest(format, step);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      throw new InputError({ file: file.name, cause: `step ${index + 1} cannot be run`, hint: error.message });
    }
  });
  return { format, snapshot, steps: normalizedSteps, buildOptions };
}

export function checkRecipeFormat(
  file: string,
  recipe: Recipe,
  { format, fileName }: Pick<Module, 'format' | 'fileName'>,
): void {
  if (recipe.format === format) return;
  const cause = `this recipe is for ${recipe.format} input, and ${fileName} is ${format}`;
  throw new InputError({ file, cause, hint: 'Select another recipe or module.' });
}
