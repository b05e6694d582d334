import type { WithDisplayName } from '../../../shared/api/functions.ts';
import type { Pair, ProfileComparison } from '../../../shared/profiles.ts';
import { formatShortCount } from '../../ui/format.ts';

export type DifferenceKind = Exclude<keyof ProfileComparison, 'profiles'>;

/** One row of the Compare tab. */
export interface Difference extends WithDisplayName {
  name: string;
  block?: string;
  detail?: string;
  fractions: Pair<number | null>;
  hasRegressed?: boolean;
}

export const DIFFERENCE_KINDS: Record<DifferenceKind, { tab: string; valueLabel: string; emptyMessage: string }> = {
  functions: {
    tab: 'Functions',
    valueLabel: 'Fraction of the dynamic instruction count',
    emptyMessage: 'No function’s fraction changed',
  },
  branches: {
    tab: 'Branches',
    valueLabel: 'Probability of the first profile’s most likely arm',
    emptyMessage: 'No branch’s bias flipped',
  },
  calls: {
    tab: 'Calls',
    valueLabel: 'Probability of each target of an indirect call',
    emptyMessage: 'No indirect call changed its targets',
  },
  speculations: {
    tab: 'Speculations',
    valueLabel: 'Failure rate of each guard and bailout added by a step',
    emptyMessage: 'No step has added a guard or bailout',
  },
};

const formatCountChange = ([first, second]: Pair<number | null>): string =>
  `${formatShortCount(first)} → ${formatShortCount(second)}`;

export function collectDifferences({
  functions,
  branches,
  calls,
  speculations,
}: ProfileComparison): Record<DifferenceKind, Difference[]> {
  return {
    functions,
    branches: branches.map((branch) => ({
      ...branch,
      detail: `Block ${branch.block} to ${branch.arm} · reached ${formatCountChange(branch.counts)}`,
    })),
    calls: calls.flatMap((site) =>
      site.targets.map(({ name, fractions }) => ({ ...site, fractions, detail: `Block ${site.block} calls ${name}` })),
    ),
    speculations: speculations.map((speculation) => ({
      ...speculation,
      fractions: speculation.failureRates,
      detail: `${speculation.kind === 'guard' ? 'Guard fails' : 'Bailout taken'} ${formatCountChange(speculation.failureCounts)} times · ${speculation.sourceKey}`,
    })),
  };
}
