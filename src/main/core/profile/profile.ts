import type { Outcome, Site } from '../ir/origin.ts';
import type { SiteProbes } from './probes.ts';

/** The values observed at a site. `values` maps a value, in decimal, to its count. */
export interface ValueCounts {
  /** The format's number for the profiled operand, such as the call target or the size. */
  readonly kind: number;
  readonly total: number;
  readonly values: Readonly<Record<string, number>>;
}

/** One table for each kind of data, keyed by `Site.index`. A site that was never executed has no entry. */
export interface SiteTables {
  /** One count per arm of a branch or select, or a single count for a call. */
  readonly arms: Readonly<Record<number, readonly number[]>>;
  readonly values: Readonly<Record<number, ValueCounts>>;
}

export interface FunctionProfile {
  readonly entryCount: number;
  /** How the compiler classified the function under this profile. */
  readonly isCold: boolean;
  readonly isHot: boolean;
  /** `sites` apply only to a function with this hash. Absent if the function was never executed. */
  readonly cfgHash?: string;
  readonly sites: SiteTables;
  /** Absent if the function was not probed. The format derives each key from the nearest `Site`. */
  readonly probes?: Readonly<Record<string, SiteProbes>>;
}

/** The format's own summary of the count distribution. Only the format interprets it. */
export type SummaryTree = readonly (string | SummaryTree)[];

/** An immutable side table of counts. A function that is missing from `functions` has unknown counts. */
export interface Profile {
  readonly functions: ReadonlyMap<string, FunctionProfile>;
  readonly summary: SummaryTree | null;
  /** True if the counts are samples rather than exact execution counts. */
  readonly isSampled: boolean;
}

export const EMPTY_PROFILE: Profile = { functions: new Map(), summary: null, isSampled: false };

export function getSiteData<Kind extends keyof SiteTables>(
  profile: Profile,
  kind: Kind,
  site: Site,
): SiteTables[Kind][number] | undefined {
  return profile.functions.get(site.function)?.sites[kind][site.index] as SiteTables[Kind][number] | undefined;
}

export function sumCounts(counts: readonly number[]): number {
  return counts.reduce((a, b) => a + b, 0);
}

export function getExecutionCount(profile: Profile, site: Site): number {
  return getSiteData(profile, 'values', site)?.total ?? sumCounts(getSiteData(profile, 'arms', site) ?? []);
}

export function getOutcomeCount(profile: Profile, { site, arm }: Outcome): number {
  if (typeof arm === 'number') return getSiteData(profile, 'arms', site)?.[arm] ?? 0;
  return Math.max(0, getSiteData(profile, 'values', site)?.values[arm] ?? 0);
}

export function getOutcomeKey({ site, arm }: Outcome): string {
  return `${site.index} ${arm} ${site.function}`;
}
