import { z } from 'zod';
import type { CostEstimate } from '../cost-estimate.ts';
import type { DiffStatus, GraphDiff } from '../graph.ts';
import type { TextDiff } from '../text-diff.ts';
import { defineCall, idSchema, declareOutput } from './call.ts';
import type { WithDisplayName } from './functions.ts';
import { graphOptionsSchema } from './graphs.ts';
import { stepRequestSchema } from './steps.ts';

/** Identifies the revision of `step`, the result of `request` on that revision, or a `snapshot` of the input file. */
export const versionSchema = z.object({
  step: idSchema,
  request: stepRequestSchema.optional(),
  snapshot: z.int().min(0).optional(),
});
const versionPairSchema = z.object({ before: versionSchema, after: versionSchema });
export const comparisonSchema = versionPairSchema.extend({ name: z.string() });

export type Version = z.output<typeof versionSchema>;
export type Comparison = z.output<typeof comparisonSchema>;

export interface ChangedFunction {
  name: string;
  status: DiffStatus;
}

export interface NewCallee extends WithDisplayName {
  /** The symbol as printed in the IR. */
  symbol: string;
}

export const diffCalls = {
  diffGraphs: defineCall({
    input: comparisonSchema.extend({ options: graphOptionsSchema }),
    output: declareOutput<GraphDiff>(),
  }),
  diffTexts: defineCall({ input: comparisonSchema, output: declareOutput<TextDiff>() }),
  /** Sorted hottest first, followed by added functions. `rows` is truncated to a few hundred entries. */
  diffFunctions: defineCall({
    input: versionPairSchema,
    output: declareOutput<{ totalCount: number; rows: (ChangedFunction & WithDisplayName)[] }>(),
  }),
  /** Sums the estimates of the edits from `before` to `after`, in `name` if given. Null across branches, or if none has one. */
  estimateDiff: defineCall({
    input: versionPairSchema.extend({ name: z.string().optional() }),
    output: declareOutput<CostEstimate | null>(),
  }),
  /** Lists the functions that `name` references in `after` and that do not exist in `before`. */
  listNewCallees: defineCall({ input: comparisonSchema, output: declareOutput<NewCallee[]>() }),
};
