import { z } from 'zod';
import { BUILD_OPTION_NAMES, CHOICE_CATEGORIES, PERMISSIONS, type Permission } from '../../../shared/build-options.ts';
import type { ArtifactRecipe, BuildResult, ProjectCommands } from '../../../shared/project.ts';
import { TRIAL_STATUSES } from '../../../shared/search.ts';
import { decodeStepRequest, encodeStepRequest } from './step-request.ts';

/** JSON stores a number that is not finite as null. */
const floatSchema = z.number().catch(NaN);
const intervalSchema = z.tuple([floatSchema, floatSchema]);
const variantSchema = z.enum(['plain', 'pgo-lto', 'hotbench']);
const optionSchema = z.enum(BUILD_OPTION_NAMES);
const categorySchema = z.enum(CHOICE_CATEGORIES);
const timingSchema = z.object({
  result: z.enum(['faster', 'slower', 'no measurable difference']),
  ratio: floatSchema,
  interval: intervalSchema,
  confidence: floatSchema,
});
/** Has the shape of `steps.request`. */
const stepSchema = z.object({
  passes: z.array(z.string()),
  function: z.string().optional(),
  blocks: z.array(z.string()).optional(),
  settings: z.record(z.string(), z.union([z.number(), z.boolean(), z.string()])).optional(),
});

/** The `projects.commands` column. */
const commandsSchema = z.object({
  build: z.string(),
  train: z.string().optional(),
  profile: z.array(z.string()).optional(),
  binary: z.string().optional(),
  check: z.string().optional(),
  bench: z.string().optional(),
});

const artifactSchema = z.object({
  name: z.string(),
  status: z.enum(['optimized', 'not-trained', 'failed']),
  unitCount: z.number(),
  trainedUnitCount: z.number(),
  lto: z.enum(['full', 'thin']).nullable(),
  appliedCount: z.number(),
  missedCount: z.number(),
  modulePath: z.string().nullable(),
  debugPath: z.string().nullable(),
  steps: z.array(stepSchema),
  skippedSteps: z.array(z.object({ index: z.number(), reason: z.string() })),
});

const measurementSchema = z.object({
  variant: variantSchema,
  medianSeconds: floatSchema,
  intervalSeconds: intervalSchema,
  codeBytes: z.number(),
  peakMemoryBytes: z.number().nullable(),
  comparisons: z.array(z.object({ baseline: variantSchema, ...timingSchema.shape })),
});

const comparisonSchema = z.object({
  command: z.string(),
  machine: z.object({ processor: z.string(), processorCount: z.number(), memoryBytes: z.number(), system: z.string() }),
  roundCount: z.number(),
  isOutputCompared: z.boolean(),
  variants: z.array(measurementSchema),
  contributions: z.array(timingSchema.extend({ title: z.string(), category: categorySchema })),
  offers: z.array(timingSchema.extend({ option: optionSchema, addedMemoryBytes: z.number().nullable() })),
});

const trialSchema = z.object({
  title: z.string(),
  category: categorySchema,
  status: z.enum(TRIAL_STATUSES),
  ratio: z.number().nullable(),
  roundCount: z.number(),
  reason: z.string().nullable(),
  stepsByArtifact: z.record(z.string(), z.array(stepSchema)),
  options: z.array(optionSchema),
});

/** The `experiments.result` column. */
const resultSchema = z.object({
  directory: z.string(),
  commands: commandsSchema,
  compiler: z.string(),
  artifacts: z.array(artifactSchema),
  installedVariant: variantSchema,
  options: z.array(optionSchema),
  trials: z.array(trialSchema),
  comparison: comparisonSchema.nullable(),
  notes: z.array(z.string()),
  warnings: z.array(z.string()),
  stageSeconds: z.record(z.string(), z.number()),
});

/** An element of the `experiments.recipes` column. Each of `steps` has the shape of `steps.request`. */
interface RecipeJson {
  artifact: string;
  digest: string;
  steps: unknown[];
}

export function encodeProjectCommands(commands: ProjectCommands): string {
  return JSON.stringify(commandsSchema.parse(commands));
}

export function decodeProjectCommands(text: string): ProjectCommands {
  return commandsSchema.parse(JSON.parse(text));
}

/** The `projects.permissions` column. */
export function encodePermissions(permissions: readonly Permission[]): string {
  return JSON.stringify(permissions);
}

export function decodePermissions(text: string): Permission[] {
  return z.array(z.enum(PERMISSIONS)).parse(JSON.parse(text));
}

export function encodeBuildResult(result: BuildResult): string {
  return JSON.stringify(resultSchema.parse(result));
}

export function decodeBuildResult(text: string): BuildResult {
  return resultSchema.parse(JSON.parse(text));
}

export function encodeArtifactRecipes(recipes: ArtifactRecipe[]): string {
  const json: RecipeJson[] = recipes.map(({ artifact, digest, steps }) => ({
    artifact,
    digest,
    steps: steps.map((request) => JSON.parse(encodeStepRequest(request))),
  }));
  return JSON.stringify(json);
}

export function decodeArtifactRecipes(text: string): ArtifactRecipe[] {
  const json: RecipeJson[] = JSON.parse(text);
  return json.map(({ artifact, digest, steps }) => ({
    artifact,
    digest,
    steps: steps.map((request) => decodeStepRequest(JSON.stringify(request))),
  }));
}
