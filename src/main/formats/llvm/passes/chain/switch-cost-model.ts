import { createEstimate, getSavedInstructions, type CostEstimate } from '../../../../../shared/cost-estimate.ts';
import { sortHottestFirst } from '../../../../core/analysis/chains.ts';
import { INSTRUCTION_COSTS } from '../../analysis/machine-cost.ts';
import { estimateCompareInstructions, estimateSwitchInstructions } from '../../analysis/switch-lowering.ts';
import { BENEFIT_PER_HIT, selectMembers } from './cost-model.ts';

/** The back end already lowers a switch with fewer cases to compares in descending order of weight. */
const MIN_CASE_COUNT = 3;
/** LLVM would fold a longer chain of guards into a jump table of its own. */
const MAX_PRESERVED_CASES = 3;
/** In instructions per execution. A smaller saving depends too much on the input. */
const MIN_SAVING = 0.75;
/** What each further case must save, in instructions per execution. */
const MIN_EXTRA_SAVING = 0.1;

export interface PeelingPlan {
  /** Successor indexes of the cases to peel, hottest first. */
  indexes: number[];
  /** Null if the back end's own lowering is as good, in which case LLVM may fold the cases back into the switch. */
  estimate: CostEstimate | null;
}

/**
 * Selects the cases to peel. Each must save `sizeCost` guard tests. `counts` is indexed by successor, with the default
 * at index 0. With a `dispatchCost` of 0, only dominant cases are peeled, and the plan has no estimate.
 */
export function planPeeling(
  counts: readonly number[],
  sizeCost = 0,
  dispatchCost: number = INSTRUCTION_COSTS.jumpTable,
): PeelingPlan {
  const totalCount = counts.reduce((sum, count) => sum + count, 0);
  const cases = sortHottestFirst(
    counts.map((count, index) => ({ count, index, benefitPerHit: BENEFIT_PER_HIT.peeledCase })).slice(1),
    ({ count }) => count,
  );
  if (cases.length < MIN_CASE_COUNT) return { indexes: [], estimate: null };
  const caseCounts = cases.map(({ count }) => count);
  const preserved = dispatchCost > 0 ? selectPreservedCases(caseCounts, counts[0], sizeCost, dispatchCost) : null;
  const preservedCases = cases.splice(0, preserved?.length ?? 0);
  const remainingCount = preservedCases.reduce((sum, { count }) => sum - count, totalCount);
  const dominantCases = cases.length < MIN_CASE_COUNT ? [] : selectMembers(cases, remainingCount, sizeCost).members;
  return {
    indexes: [...preservedCases, ...dominantCases].map(({ index }) => index),
    estimate: preserved?.estimate ?? null,
  };
}

/** Returns how many of the hottest cases execute fewer instructions as compares than in the back end's lowering. */
function selectPreservedCases(
  caseCounts: readonly number[],
  defaultCount: number,
  sizeCost: number,
  dispatchCost: number,
): { length: number; estimate: CostEstimate } | null {
  const totalCount = caseCounts.reduce((sum, count) => sum + count, defaultCount);
  const estimateSwitch = (firstIndex: number): number =>
    estimateSwitchInstructions(caseCounts.slice(firstIndex), defaultCount, dispatchCost);
  let best = null;
  let minSaving = totalCount * MIN_SAVING;
  for (let length = 1; length <= MAX_PRESERVED_CASES && length < caseCounts.length; length++) {
    const estimate = createEstimate({
      removedInstructions: estimateSwitch(0) - estimateSwitch(length),
      addedInstructions: estimateCompareInstructions(caseCounts.slice(0, length), totalCount),
      codeGrowth: length * INSTRUCTION_COSTS.guard,
    });
    const saving = getSavedInstructions(estimate) - length * sizeCost * INSTRUCTION_COSTS.guard;
    if (!(saving > minSaving)) continue;
    minSaving = saving + totalCount * MIN_EXTRA_SAVING;
    best = { length, estimate };
  }
  return best;
}
