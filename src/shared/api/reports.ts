import { z } from 'zod';
import type { StepRequest } from '../pass-description.ts';
import { defineCall, idSchema, declareOutput } from './call.ts';

/** An export includes all steps through `step`. */
const exportTargetSchema = z.object({ step: idSchema, path: z.string() });
const exportCall = defineCall({
  input: exportTargetSchema,
  output: declareOutput(),
  getWritePaths: ({ path }) => [path],
});

export const reportCalls = {
  exportRecipe: exportCall,
  /** Writes JSON, CSV or YAML, depending on the extension of `path`. */
  exportRemarks: exportCall,
  exportReport: defineCall({
    input: exportTargetSchema.extend({ sourcePaths: z.array(z.string()) }),
    output: declareOutput(),
    getReadPaths: ({ sourcePaths }) => sourcePaths,
    getWritePaths: ({ path }) => [path],
  }),
  /** Parses the recipe without applying it. */
  readRecipe: defineCall({
    input: z.object({ module: idSchema, path: z.string() }),
    output: declareOutput<StepRequest[]>(),
    getReadPaths: ({ path }) => [path],
  }),
};
