import { z } from 'zod';
import type { CostEstimate } from '../cost-estimate.ts';
import type { Remark, SourceLocation } from '../remark.ts';
import { defineCall, idSchema, declareOutput } from './call.ts';
import type { FunctionRow, WithDisplayName } from './functions.ts';
import { stepRequestSchema } from './steps.ts';

export interface HotBlock extends WithDisplayName {
  block: string;
  count: number;
  /** Fraction of the module's total weight. */
  fraction: number;
  source?: SourceLocation;
}

export interface Overview {
  functionCount: number;
  /** Number of functions with non-zero weight. */
  executedFunctionCount: number;
  weight: number;
  /** Minimum number of functions that account for 90% of `weight`. */
  topFunctionCount: number;
  hottestFunctions: (FunctionRow & WithDisplayName)[];
  hottestBlocks: HotBlock[];
}

/** The dry-run result of one pass on one function. */
export interface Opportunity extends WithDisplayName {
  pass: string;
  /** The estimated net saving: in machine instructions if there is an `estimate`, and otherwise in the profile's counts. */
  gain: number;
  estimate: CostEstimate | null;
  /** Change in the function's instruction count. */
  growth: number;
  appliedCount: number;
  /** `reason` of the remark with the highest weight. */
  reason: string;
}

export interface OptimizationOpportunities {
  /** Sorted by descending `gain`, then by function weight. */
  opportunities: Opportunity[];
  /** The missed remarks with the highest weight. */
  missedRemarks: (Remark & WithDisplayName)[];
  /** The format's passes after the first `passCount`, which were not run. */
  pendingPasses: string[];
}

export const overviewCalls = {
  getOverview: defineCall({ input: z.object({ step: idSchema }), output: declareOutput<Overview>() }),
  /** Dry-runs each pass, or the first `passCount` passes, separately on the revision with `settings`. */
  findOpportunities: defineCall({
    input: z.object({
      step: idSchema,
      passCount: z.int().positive().optional(),
      settings: stepRequestSchema.shape.settings,
    }),
    output: declareOutput<OptimizationOpportunities>(),
  }),
};
