import type { GraphStats } from '../../shared/graph.ts';
import { computeDynamicInstructionCount } from '../core/analysis/counts.ts';
import type { Func } from '../core/ir/function.ts';
import { computeGraphStats } from '../core/view/graph-diff.ts';

/** What a report states about a function that it does not draw. */
export interface FunctionSummary {
  stats: GraphStats;
  /** Executed instructions, or NaN without a profile. */
  weight: number;
}

/** Requires counts. Null means that the function is absent. */
export function summarizeFunction(func: Func | null): FunctionSummary {
  return { stats: computeGraphStats(func), weight: func ? computeDynamicInstructionCount(func) : NaN };
}
