import { getBlockDetail } from '../../ir/links.ts';
import type { Guard } from '../../ir/listing.ts';
import { satisfiesCategory, isUnspecialized, isSubtype, parseType, relaxType } from '../../ir/types.ts';
import type { Block } from '../../../../core/ir/block.ts';

/** Execution counts by type text. */
type CountsByType = Map<string, number>;

/** Widens a guard of `chain` if it matches less than `percent` of the executions that the widened guard matches. */
export class GuardWidener {
  readonly #percent: number;
  readonly #countsByLocation = new Map<string, CountsByType>();
  readonly #relaxedCounts = new Map<string, CountsByType>();
  readonly #widenedTypes = new Map<string, string>();

  constructor(chain: Block[], percent: number) {
    this.#percent = percent;
    for (const block of chain) {
      for (const { location, type } of getBlockDetail(block).guards ?? []) {
        addCount(
          getOrCompute(this.#countsByLocation, location, (): CountsByType => new Map()),
          type,
          block.count || 0,
        );
      }
    }
  }

  widenGuard(guard: Guard): Guard {
    const { location, type, category } = guard;
    return {
      ...guard,
      type: getOrCompute(this.#widenedTypes, `${location} ${category} ${type}`, () => this.#chooseType(guard)),
    };
  }

  #chooseType({ location, type, category }: Guard): string {
    const original = parseType(type);
    const relaxedType = relaxType(original, category).text;
    if (relaxedType === type) return type;
    const counts = this.#countsByLocation.get(location) ?? new Map<string, number>();
    const isSufficient = (observedType: string): boolean => satisfiesCategory(parseType(observedType), category);
    const relaxedCounts = getOrCompute(this.#relaxedCounts, `${location} ${category}`, () => {
      const totals: CountsByType = new Map();
      for (const [observedType, count] of counts)
        if (isSufficient(observedType)) addCount(totals, relaxType(parseType(observedType), category).text, count);
      return totals;
    });
    // A specialized type has at most one known subtype. Testing only that one keeps a chain of many classes linear.
    const candidates = isUnspecialized(original) ? counts.keys() : new Set([type, type.replace('<=', '=')]);
    let matchedCount = 0;
    for (const observedType of candidates)
      if (isSufficient(observedType) && isSubtype(parseType(observedType), original))
        matchedCount += counts.get(observedType) ?? 0;
    return matchedCount * 100 < (relaxedCounts.get(relaxedType) ?? 0) * this.#percent ? relaxedType : type;
  }
}

function addCount(counts: CountsByType, type: string, count: number): void {
  counts.set(type, (counts.get(type) ?? 0) + count);
}

function getOrCompute<T>(cache: Map<string, T>, key: string, compute: () => T): T {
  const value = cache.get(key) ?? compute();
  cache.set(key, value);
  return value;
}
