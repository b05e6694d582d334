import { z } from 'zod';
import type { Remark } from '../remark.ts';
import { defineCall, idSchema, pageRangeSchema, declareOutput, type Page } from './call.ts';
import { stepRequestSchema } from './steps.ts';

export interface RemarkRow extends Remark {
  /** ID of the step that emitted the remark. `block` refers to the revision before that step. */
  step: number;
  /** The function's display name. Symbols in `reason` are also replaced by display names. */
  displayName: string;
}

export const remarkCalls = {
  /** Lists the remarks of all steps through `step`, sorted by descending step and then by descending weight. */
  listRemarks: defineCall({
    input: pageRangeSchema.extend({
      step: idSchema,
      /** If set, lists the remarks of a preview of `request` on `step`. Each row then has that `step`. */
      request: stepRequestSchema.optional(),
      /** Excludes this step and its ancestors. */
      since: idSchema.optional(),
      /** With `function`: lists only the remarks of the preserved values that the result still contains. */
      isPreservedValue: z.literal(true).optional(),
      function: z.string().optional(),
      /** With `function`: a label in the revision of `step`. It matches the remarks on that code in any revision. */
      block: z.string().optional(),
      kind: z.enum(['applied', 'missed']).optional(),
      filter: z.string().optional(),
    }),
    output: declareOutput<Page<RemarkRow>>(),
  }),
  /** Lists the source files most frequently referenced by the remarks of all steps through `step`. */
  listRemarkSourceFiles: defineCall({ input: z.object({ step: idSchema }), output: declareOutput<string[]>() }),
};
