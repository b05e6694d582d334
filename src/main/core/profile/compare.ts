import type { Pair, Speculation } from '../../../shared/profiles.ts';
import type { Module } from '../ir/module.ts';
import { sumCounts } from './profile.ts';

/** A speculation has regressed if its failure rate increases by at least this amount. */
const MIN_FAILURE_RATE_INCREASE = 0.02;

export function mapPair<T, U>([first, second]: Pair<T>, map: (value: T) => U): Pair<U> {
  return [map(first), map(second)];
}

/** Compares the failure rate of each chain in `names` between two profiles of one revision. Worst regression first. */
export function compareSpeculations(revisions: Pair<Module>, names: readonly string[]): Speculation[] {
  const toOptionalCount = (count: number): number | null => (Number.isNaN(count) ? null : Math.round(count));
  const speculations = names.flatMap((name) => {
    if (revisions[0].mayHaveTranslations?.(name) === false) return [];
    const members = mapPair(revisions, (module) => {
      const func = module.load(name);
      module.computeCounts(func);
      return module.getTranslations(func);
    });
    let headIndex = 0;
    return members[0].flatMap(({ next, sourceKey, block }, lastIndex): Speculation[] => {
      if (next !== null) return [];
      const kind = block.successors.length === 0 && members[0][headIndex].block.previous === null ? 'bailout' : 'guard';
      const executionCounts = mapPair(members, (translations) =>
        toOptionalCount(sumCounts(translations.slice(headIndex, lastIndex + 1).map(({ count }) => count))),
      );
      const failureCounts = mapPair(members, (translations) => toOptionalCount(translations[lastIndex].count));
      const failureRates = mapPair([0, 1], (side) =>
        executionCounts[side] ? (failureCounts[side] ?? 0) / executionCounts[side] : null,
      );
      const hasRegressed = (failureRates[1] ?? 0) - (failureRates[0] ?? 0) >= MIN_FAILURE_RATE_INCREASE;
      headIndex = lastIndex + 1;
      return [
        {
          kind,
          name,
          block: block.label,
          sourceKey,
          executionCounts,
          failureCounts,
          failureRates,
          hasRegressed,
        },
      ];
    });
  });
  const computeAddedFailures = ({ executionCounts, failureRates }: Speculation): number =>
    (executionCounts[1] ?? 0) * ((failureRates[1] ?? 0) - (failureRates[0] ?? 0));
  return speculations.sort(
    (a, b) => Number(b.hasRegressed) - Number(a.hasRegressed) || computeAddedFailures(b) - computeAddedFailures(a),
  );
}
