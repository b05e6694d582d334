import { createEstimate, computeBenefit, type CostEstimate } from '../../../../../shared/cost-estimate.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { estimateMispredictions, INSTRUCTION_COSTS } from '../../analysis/machine-cost.ts';
import { estimateCodegenNoise } from '../profitability.ts';
import { countComparisons } from './merged-test.ts';
import type { ChrOptions } from './options.ts';
import { computeJointProbability, type HoistedCondition } from './scope.ts';

/** A compare, a `setcc` and an `and`, and the longer live ranges of hoisted values. */
const EXTRA_COMPARISON_COST = 4;

/** Decides which scopes are profitable. Gains are per execution of the merged test. */
export interface GainModel {
  unit: string;
  /** A loop needs more than a path, because all of it is cloned. */
  minGains: { path: number; loop: number };
  /** Merging branches that never executed only reduces code size. */
  mergesColdBranches: boolean;
  computeGain(conditions: readonly HoistedCondition[], options: ChrOptions): number;
  /** The minimum gain of a scope in `func`, over the whole profile. */
  computeMinTotalGain(func: Func): number;
}

export const BRANCH_GAIN_MODEL: GainModel = {
  unit: 'branches',
  minGains: { path: 0.1, loop: 1 },
  mergesColdBranches: true,
  computeGain: computeEliminatedBranches,
  computeMinTotalGain: () => 0,
};

/** The minimum gains cover the register copies that the back end adds where the fast and slow paths join. */
export const INSTRUCTION_GAIN_MODEL: GainModel = {
  unit: 'instructions',
  minGains: { path: 3, loop: 16 },
  mergesColdBranches: false,
  computeGain: (conditions) => computeBenefit(estimateMerging(conditions, 1)),
  computeMinTotalGain: estimateCodegenNoise,
};

/** Estimates the effect of `count` executions of the merged test. If it fails, the original code runs as well. */
export function estimateMerging(conditions: readonly HoistedCondition[], count: number): CostEstimate {
  const originalCompareCount = conditions.reduce(
    (sum, condition) => sum + condition.relativeFrequency * Math.max(1, countComparisons([condition])),
    0,
  );
  const mergedCost = INSTRUCTION_COSTS.guard + Math.max(0, countComparisons(conditions) - 1) * EXTRA_COMPARISON_COST;
  const passProbability = computeJointProbability(conditions);
  return createEstimate({
    removedInstructions: count * passProbability * originalCompareCount * INSTRUCTION_COSTS.guard,
    addedInstructions: count * mergedCost,
    savedMispredictions: -estimateMispredictions(count, passProbability),
  });
}

/** Returns the expected branches eliminated per execution of the merged test, net of its cost and `failureCost`. */
function computeEliminatedBranches(
  conditions: readonly HoistedCondition[],
  { failureCost, testCost }: ChrOptions,
): number {
  const jointProbability = computeJointProbability(conditions);
  const eliminatedConditions = isUnfoldedSelectAndBranch(conditions)
    ? conditions.filter((condition) => !isSelect(condition))
    : conditions;
  const eliminatedBranchCount = eliminatedConditions.reduce((sum, condition) => sum + condition.relativeFrequency, 0);
  const extraCompareCost = testCost > 0 ? (countComparisons(conditions) - 1) * testCost : 0;
  return jointProbability * eliminatedBranchCount - 1 - extraCompareCost - (1 - jointProbability) * failureCost;
}

/** Such a pair keeps both comparisons and its branch, and combining them costs more instructions than the select. */
function isUnfoldedSelectAndBranch(conditions: readonly HoistedCondition[]): boolean {
  return conditions.length === 2 && conditions.filter(isSelect).length === 1 && countComparisons(conditions) >= 2;
}

function isSelect({ conditional }: HoistedCondition): boolean {
  return conditional.op === 'select';
}
