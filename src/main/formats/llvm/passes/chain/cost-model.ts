import type { ProfileThresholds } from '../../profile/thresholds.ts';

/** Benefit of one guard hit, in guard tests. The values are conservative, because other inputs have lower hit rates. */
export const BENEFIT_PER_HIT = {
  directCall: 4,
  inlinedCall: 8,
  /** Low, because inlining the handlers of a threaded interpreter into each other makes it larger and slower. */
  tailCall: 2,
  fixedSize: 3,
  /** Requires a case to have 2/3 of the remaining count, which matches the back end's switch peeling threshold. */
  peeledCase: 1.5,
};

/** Returns the code size cost of one chain member, in guard tests over the whole profile. */
export function getCodeSizeCost({ hot }: ProfileThresholds): number {
  return hot / 100;
}

export interface PromotionCandidate {
  count: number;
  benefitPerHit: number;
}

export interface MemberSelection<T> {
  members: T[];
  /** Guard tests saved over the whole profile, net of the added guards and the code size cost. */
  gain: number;
}

/**
 * Returns the prefix of `candidates` with the highest total gain. Each guard costs one test per execution that reaches
 * it, so the prefix can include a candidate with a negative gain if later candidates offset it.
 */
export function selectMembers<T extends PromotionCandidate>(
  candidates: readonly T[],
  totalCount: number,
  cost: number,
): MemberSelection<T> {
  let bestPrefix = { length: 0, gain: 0 };
  let gain = 0;
  let remainingCount = totalCount;
  candidates.forEach(({ count, benefitPerHit }, i) => {
    gain += count * benefitPerHit - remainingCount - cost;
    remainingCount -= count;
    if (gain > bestPrefix.gain) bestPrefix = { length: i + 1, gain };
  });
  return { members: candidates.slice(0, bestPrefix.length), gain: bestPrefix.gain };
}

export function formatPercentage(count: number, totalCount: number): string {
  return `${Math.round((100 * count) / totalCount)}%`;
}
