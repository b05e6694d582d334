import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import type { Outcome } from '../ir/origin.ts';
import { getOutcomeCount, getExecutionCount, getOutcomeKey, sumCounts, type Profile } from './profile.ts';

/**
 * Estimates the edge weights of the transformed `func` from their origins. Assumes that each clone of a branch has the
 * original's probabilities, and that the conditions of a merged guard are independent. Edges without origins are
 * unchanged. Returns, by outcome key, the fraction of the site's executions that a guard diverts.
 */
export function estimateEdgeWeights(func: Func, profile: Profile): Map<string, number> {
  const branchBlocks = func.blocks.filter(
    ({ successors }) => successors.length > 1 && successors.some((edge) => edge.origin),
  );
  const guardBlocks = new Set(branchBlocks.filter(({ successors }) => successors.some((edge) => !edge.origin)));
  const guardedFractions = new Map<string, number>();
  const mergedGuardBlocks = new Set(
    [...guardBlocks].filter((block) => block.successors.some(({ origin }) => origin?.[1])),
  );
  for (const block of mergedGuardBlocks) estimateMergedGuardWeights(block, profile, guardedFractions);
  for (const chain of groupGuardChains([...guardBlocks].filter((block) => !mergedGuardBlocks.has(block))))
    estimateChainWeights(chain, profile, guardedFractions);
  for (const block of branchBlocks.filter((branchBlock) => !guardBlocks.has(branchBlock))) {
    const originalCounts = block.successors.map(({ origin }) =>
      sumCounts((origin ?? []).map((outcome) => getOutcomeCount(profile, outcome))),
    );
    const remainingCounts = block.successors.map(({ origin }) =>
      sumCounts((origin ?? []).map((outcome) => computeRemainingCount(profile, outcome, guardedFractions))),
    );
    setSuccessorWeights(block, sumCounts(remainingCounts) > 0 ? remainingCounts : originalCounts);
  }
  return guardedFractions;
}

export function computeRemainingCount(
  profile: Profile,
  outcome: Outcome,
  guardedFractions: ReadonlyMap<string, number>,
): number {
  const remainingCount =
    getOutcomeCount(profile, outcome) -
    (guardedFractions.get(getOutcomeKey(outcome)) ?? 0) * getSiteExecutionCount(profile, outcome);
  return remainingCount < 1e-3 ? 0 : remainingCount;
}

function getSiteExecutionCount(profile: Profile, { site }: Outcome): number {
  return getExecutionCount(profile, site);
}

function setSuccessorWeights({ successors }: Block, weights: readonly number[]): void {
  const wasExecuted = sumCounts(weights) > 0;
  successors.forEach((edge, arm) => (edge.weight = wasExecuted ? weights[arm] : NaN));
}

function collectOutcomes({ successors }: Block): Outcome[] {
  return successors.flatMap(({ origin }) => origin ?? []);
}

function estimateMergedGuardWeights(block: Block, profile: Profile, guardedFractions: Map<string, number>): void {
  const outcomes = collectOutcomes(block).filter((outcome) => getSiteExecutionCount(profile, outcome) > 0);
  const successProbability = outcomes.reduce(
    (product, outcome) => (product * getOutcomeCount(profile, outcome)) / getSiteExecutionCount(profile, outcome),
    1,
  );
  const executionCount = outcomes.length > 0 ? getSiteExecutionCount(profile, outcomes[0]) : 0;
  for (const outcome of outcomes) guardedFractions.set(getOutcomeKey(outcome), successProbability);
  setSuccessorWeights(
    block,
    block.successors.map(({ origin }) => executionCount * (origin ? successProbability : 1 - successProbability)),
  );
}

/** Groups `guardBlocks` into sequences in which each guard is reached only when the previous one fails. */
function groupGuardChains(guardBlocks: readonly Block[]): Block[][] {
  const guardBlockSet = new Set(guardBlocks);
  const getNextGuard = ({ successors }: Block): Block | undefined =>
    successors.find(({ origin, to }) => !origin && guardBlockSet.has(to) && to.predecessors.length === 1)?.to;
  const nonHeadGuards = new Set(guardBlocks.map(getNextGuard));
  return guardBlocks
    .filter((guardBlock) => !nonHeadGuards.has(guardBlock))
    .map((head) => {
      const chain = [head];
      for (let guardBlock = getNextGuard(head); guardBlock; guardBlock = getNextGuard(guardBlock))
        chain.push(guardBlock);
      return chain;
    });
}

/**
 * Estimates the entry count of `chain` as the maximum count of its original sites. Subtracts each guard's hit count
 * to get its fall-through weight.
 */
function estimateChainWeights(chain: readonly Block[], profile: Profile, guardedFractions: Map<string, number>): void {
  let remainingCount = chain
    .flatMap(collectOutcomes)
    .reduce((maxCount, outcome) => Math.max(maxCount, getSiteExecutionCount(profile, outcome)), 0);
  for (const block of chain) {
    const hitCounts = block.successors.map(({ origin }) => (origin?.[0] ? getOutcomeCount(profile, origin[0]) : 0));
    remainingCount = Math.max(0, remainingCount - sumCounts(hitCounts));
    const fallThroughEdgeCount = block.successors.filter(({ origin }) => !origin).length;
    setSuccessorWeights(
      block,
      block.successors.map(({ origin }, arm) => (origin ? hitCounts[arm] : remainingCount / fallThroughEdgeCount)),
    );
    if (block.successors[1].kind !== 'retranslation') continue;
    for (const hit of collectOutcomes(block))
      guardedFractions.set(
        getOutcomeKey(hit),
        getOutcomeCount(profile, hit) / getSiteExecutionCount(profile, hit) || 0,
      );
  }
}
