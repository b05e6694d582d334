import { z } from 'zod';
import type { FormatName, PassDescription, PassTiming, StepRequest } from '../pass-description.ts';
import { defineCall, idSchema, emptyInputSchema, declareOutput } from './call.ts';

export const stepRequestSchema = z.object({
  passes: z.array(z.string()).min(1),
  function: z.string().optional(),
  blocks: z.array(z.string()).min(1).optional(),
  settings: z.record(z.string(), z.union([z.number(), z.boolean(), z.string()])).optional(),
}) satisfies z.ZodType<StepRequest>;

export interface StepSummary {
  id: number;
  /** Null for the import, which is every module's first step. */
  request: StepRequest | null;
  /** Display name of `request.function`. */
  functionDisplayName?: string;
  /** ID of the profile that was active when the step ran. The profile may have been deleted since. */
  profileId: number | null;
  /** Unix time in milliseconds. */
  createdAt: number;
  changedFunctionCount: number;
  appliedCount: number;
  missedCount: number;
}

export interface StepOutcome extends Pick<StepSummary, 'changedFunctionCount' | 'appliedCount' | 'missedCount'> {
  /** False if the module is unchanged, in which case `applyStep` saves no step. */
  hasChanges: boolean;
  warnings: string[];
}

export interface PreviewOutcome extends StepOutcome {
  timings: PassTiming[];
}

export interface AppliedStep extends StepOutcome {
  /** ID of the head step afterwards. */
  id: number;
  /** Name of the branch that the step started, if it followed an undo. */
  newBranchName: string | null;
  /** Without changes no remark is stored, so this lists the highest-weight remarks as text. Otherwise empty. */
  unsavedRemarks: string[];
  /** Name of the hottest function that the step changed or added. */
  hottestChangedFunction: string | null;
}

export const stepCalls = {
  listPasses: defineCall({ input: emptyInputSchema, output: declareOutput<PassDescription[]>() }),
  /** Returns the default `optimize` pipeline of each format. */
  listPipelines: defineCall({
    input: emptyInputSchema,
    output: declareOutput<Record<FormatName, readonly string[]>>(),
  }),
  /** Runs `request` on the module's head revision and saves any change. After an undo, it starts a branch. */
  applyStep: defineCall({
    input: z.object({ module: idSchema, request: stepRequestSchema }),
    output: declareOutput<AppliedStep>(),
  }),
  /** Runs `request` on the revision of `step` without storing the result. */
  previewStep: defineCall({
    input: z.object({ step: idSchema, request: stepRequestSchema, verifyEach: z.boolean().optional() }),
    output: declareOutput<PreviewOutcome>(),
  }),
  /** Lists the steps of the current branch, oldest first. Steps after the head are undone. */
  listSteps: defineCall({ input: z.object({ module: idSchema }), output: declareOutput<StepSummary[]>() }),
  /** Makes `step` the head, on `branch`. That defaults to the current branch if it contains `step`. */
  moveHead: defineCall({ input: z.object({ step: idSchema, branch: idSchema.optional() }), output: declareOutput() }),
  /** Lists the steps through `step` that added, changed or removed function `name`, oldest first. */
  listStepsChangingFunction: defineCall({
    input: z.object({ step: idSchema, name: z.string() }),
    output: declareOutput<number[]>(),
  }),
};
