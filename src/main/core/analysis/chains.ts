import type { Translation } from '../ir/translation.ts';

/** The fields that determine the cost of a chain. */
export type ChainMember = Pick<Translation, 'guards' | 'count'>;

/** Groups `translations` into chains, head first, in the order of their heads. A chain may have one member. */
export function groupChains<T extends Pick<Translation, 'localId' | 'next'>>(translations: readonly T[]): T[][] {
  const byId = new Map<string | null, T>(translations.map((member) => [member.localId, member]));
  const successorIds = new Set(translations.map((member) => member.next));
  return translations
    .filter((member) => !successorIds.has(member.localId))
    .map((head) => {
      const chain: T[] = [];
      for (let member: T | undefined = head; member; member = byId.get(member.next)) {
        chain.push(member);
        byId.delete(member.localId);
      }
      return chain;
    });
}

/** Stable sort by descending count. Members for which `isImmovable` holds keep their indices; NaN sorts as zero. */
export function sortHottestFirst<T>(
  members: readonly T[],
  getCount: (member: T) => number,
  isImmovable: (member: T) => boolean = () => false,
): T[] {
  const movable = members.filter((member) => !isImmovable(member));
  movable.sort((a, b) => (getCount(b) || 0) - (getCount(a) || 0));
  let nextMovableIndex = 0;
  return members.map((member) => (isImmovable(member) ? member : movable[nextMovableIndex++]));
}

/** Returns the total hit count of `chain`, or NaN if any count is unknown. */
export function sumChainCounts(chain: readonly ChainMember[]): number {
  return chain.reduce((total, member) => total + member.count, 0);
}

/** Returns each member's fraction of the total hit count. NaN if the total is zero or unknown. */
export function computeHitFractions(chain: readonly ChainMember[]): number[] {
  const total = sumChainCounts(chain);
  return chain.map((member) => member.count / total);
}

/** Returns the mean number of guard tests per chain entry. A guarded member costs one test, a fallback none. */
export function computeExpectedGuardTests(chain: readonly ChainMember[]): number {
  let testCount = 0;
  let total = 0;
  for (const member of chain) {
    if (member.guards.length > 0) testCount++;
    total += testCount * member.count;
  }
  return total / sumChainCounts(chain);
}
