import { z } from 'zod';
import type { TimingComparison } from '../measurement.ts';
import { defineCall, idSchema, declareOutput } from './call.ts';
import { stepRequestSchema, type StepSummary } from './steps.ts';

export const MAX_BRANCH_NAME_LENGTH = 80;

export interface BranchSummary {
  id: number;
  name: string;
  /** From the import to the branch's tip. Branches share their common ancestors. */
  steps: StepSummary[];
  /** For a project's binary: the latest build with these steps, against the build with the project's own flags. */
  buildTiming: TimingComparison | null;
}

export interface AddedBranch {
  id: number;
  name: string;
  /** ID of the branch's last step. */
  tip: number;
  /** The requests that changed nothing, and so added no step. */
  skippedSteps: { index: number; reason: string }[];
  warnings: string[];
}

export const branchCalls = {
  /** Oldest first. */
  listBranches: defineCall({ input: z.object({ module: idSchema }), output: declareOutput<BranchSummary[]>() }),
  /** Runs `requests` as the steps of a new branch. The head does not move, and a failure adds nothing. */
  addBranch: defineCall({
    input: z.object({
      module: idSchema,
      /** Gets a numeric suffix if a branch has this name. */
      name: z.string(),
      requests: z.array(stepRequestSchema),
      /** ID of the step that the branch starts from. Defaults to the import. */
      parent: idSchema.optional(),
    }),
    output: declareOutput<AddedBranch>(),
  }),
  renameBranch: defineCall({ input: z.object({ branch: idSchema, name: z.string() }), output: declareOutput() }),
  /** Deletes a branch other than the current one, with the steps that no other branch contains. */
  removeBranch: defineCall({ input: z.object({ branch: idSchema }), output: declareOutput() }),
};
