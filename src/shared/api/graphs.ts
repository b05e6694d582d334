import { z } from 'zod';
import { COLOR_METRICS, type GraphOptions, type GraphView } from '../graph.ts';
import { defineCall, declareOutput, idSchema } from './call.ts';
import { functionRefSchema } from './functions.ts';
import { samplesSchema } from './time.ts';

export const graphOptionsSchema = z
  .object({
    foldCold: z.boolean(),
    hotPath: z.boolean(),
    folded: z.array(z.string()),
    unfolded: z.array(z.string()),
    reveal: z.array(z.string()),
    maxNodes: z.int().positive(),
    lines: z.int().min(0),
    color: z.enum(COLOR_METRICS),
  })
  .partial() satisfies z.ZodType<GraphOptions>;

const functionGraphSchema = functionRefSchema.extend({
  options: graphOptionsSchema,
  samples: samplesSchema.optional(),
});

export const graphCalls = {
  getFunctionGraph: defineCall({
    input: functionGraphSchema,
    output: declareOutput<GraphView>(),
  }),
  /** Returns null if no function has a count. */
  getCallGraph: defineCall({ input: z.object({ step: idSchema }), output: declareOutput<GraphView | null>() }),
  saveGraph: defineCall({
    input: functionGraphSchema.extend({ format: z.enum(['svg', 'dot']), path: z.string() }),
    output: declareOutput(),
    getWritePaths: ({ path }) => [path],
  }),
  /** Writes an image produced by the renderer to `path`. */
  saveImage: defineCall({
    input: z.object({ base64: z.string(), path: z.string() }),
    output: declareOutput(),
    getWritePaths: ({ path }) => [path],
  }),
};
