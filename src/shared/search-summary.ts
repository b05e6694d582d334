import { BUILD_OPTIONS, CATEGORY_TITLES, CHOICE_CATEGORIES } from './build-options.ts';
import { formatBytes, formatChange } from './build-summary.ts';
import { formatPlural } from './plural.ts';
import { VARIANT_TITLES } from './project.ts';
import type { Contribution, Offer, Trial } from './search.ts';

export const CONTRIBUTION_HEADINGS = ['Choice', 'Kind', 'Time', 'Interval'];
export const TRIAL_NOTE =
  'Each trial is timed against the best build before it. Its figure is an estimate from few rounds.';

const STATUS_TEXTS: Record<Trial['status'], string> = {
  running: 'running',
  kept: 'kept',
  offered: 'faster, but not allowed',
  dropped: 'dropped',
  identical: 'the same binary',
  rejected: 'rejected',
  unfinished: 'out of time',
};

export function describeTrialStatus({ status, reason }: Trial): string {
  return reason === null ? STATUS_TEXTS[status] : `${STATUS_TEXTS[status]}: ${reason}`;
}

export function describeTrial(trial: Trial): string {
  const { ratio, roundCount } = trial;
  const estimate =
    ratio === null ? '' : ` (an estimated ${formatChange(ratio)} in ${formatPlural(roundCount, 'round')})`;
  return describeTrialStatus(trial) + estimate;
}

/** The cells under `CONTRIBUTION_HEADINGS`. */
export function formatContributionRow({ title, category, ratio, interval, result }: Contribution): string[] {
  const range = interval.map(formatChange).join(' to ');
  return [
    title,
    CATEGORY_TITLES[category],
    formatChange(ratio),
    result === 'no measurable difference' ? `${range}, within noise` : range,
  ];
}

/** Returns a sentence with the change in time from each category, or null if there is no contribution. */
export function summarizeContributions(contributions: readonly Contribution[]): string | null {
  const parts = CHOICE_CATEGORIES.flatMap((category) => {
    const members = contributions.filter((contribution) => contribution.category === category);
    const ratio = members.reduce((product, member) => product * member.ratio, 1);
    const isNoise = members.every(({ result }) => result === 'no measurable difference');
    return members.length === 0
      ? []
      : `${CATEGORY_TITLES[category]} ${formatChange(ratio)}${isNoise ? ' (within noise)' : ''}`;
  });
  return parts.length === 0 ? null : `Time against PGO with LTO, by kind of choice: ${parts.join(', ')}.`;
}

export function describeOffer({ option, ratio, interval, addedMemoryBytes }: Offer): string {
  const { title, category, requirement } = BUILD_OPTIONS[option];
  const memory =
    addedMemoryBytes === null
      ? 'an unknown amount'
      : `${addedMemoryBytes < 0 ? '−' : '+'}${formatBytes(Math.abs(addedMemoryBytes))}`;
  return [
    `With --allow ${category}: ${title} changes the time by ${formatChange(ratio)} (${interval.map(formatChange).join(' to ')}),`,
    `and peak memory by ${memory}.`,
    ...(requirement ? [`The program then needs ${requirement}.`] : []),
  ].join(' ');
}

export interface WaterfallRow {
  cells: string[];
  /** CSS widths of the two parts of the bar: the lesser of the times before and after, and their difference. */
  remainder: string;
  change: string;
  tone: 'gain' | 'loss' | 'noise';
}

/** The first row is PGO with LTO. */
export function layOutWaterfall(contributions: readonly Contribution[]): WaterfallRow[] {
  const times = [1];
  for (const { ratio } of contributions) times.push(times[times.length - 1] * ratio);
  const toWidth = (time: number): string => `${((100 * time) / Math.max(...times)).toFixed(1)}%`;
  return [
    { cells: [VARIANT_TITLES['pgo-lto'], '', '', ''], remainder: toWidth(1), change: '0', tone: 'noise' },
    ...contributions.map((contribution, index): WaterfallRow => ({
      cells: formatContributionRow(contribution),
      remainder: toWidth(Math.min(times[index], times[index + 1])),
      change: toWidth(Math.abs(times[index] - times[index + 1])),
      tone: contribution.result === 'faster' ? 'gain' : contribution.result === 'slower' ? 'loss' : 'noise',
    })),
  ];
}
