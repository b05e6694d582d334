import type { WithDisplayName } from './api/functions.ts';
import type { ProfileMatch, FunctionMatchStatus } from './profile-match.ts';

export const MAX_PROFILE_NAME_LENGTH = 200;
export const MAX_PROFILE_WEIGHT = 1e6;

export interface ProfileMatchSummary extends Omit<ProfileMatch, 'functions'> {
  counts: Record<FunctionMatchStatus, number>;
}

export function summarizeProfileMatch({ functions, ...rest }: ProfileMatch): ProfileMatchSummary {
  const counts: Record<FunctionMatchStatus, number> = { matched: 0, mismatched: 0, missing: 0 };
  for (const { status } of functions) counts[status]++;
  return { ...rest, counts };
}

/** Rounds `matchedFraction` down, so that only a complete match prints as 100%. */
export function formatProfileMatch({
  status,
  matchedFraction,
}: Pick<ProfileMatch, 'status' | 'matchedFraction'>): string {
  if (status === 'fits') return 'matches';
  const percent = Math.floor(matchedFraction * 1000) / 10;
  return `${status === 'partial' ? 'partial match' : 'mismatch'}: matched functions have ${percent}% of the total count`;
}

export interface StoredProfile {
  id: number;
  module: number;
  name: string;
  /** Unix time in milliseconds. */
  createdAt: number;
  /** The program's command line, if Hotbench recorded the profile. */
  command: string | null;
  note: string;
  /** Null for a profile embedded in the module and for a merged profile. */
  match: ProfileMatchSummary | null;
}

/** One value for each of two compared profiles. */
export type Pair<T = number> = [first: T, second: T];

export interface FunctionWeightChange {
  name: string;
  /** Fraction of the dynamic instruction count, or null if the profile has no record of the function. */
  fractions: Pair<number | null>;
}

export interface SiteCounts {
  /** Function name. */
  name: string;
  /** Block label in the imported revision. */
  block: string;
  /** Execution counts. */
  counts: Pair;
}

/** A branch or select whose most likely arm differs between the profiles. */
export interface FlippedBranch extends SiteCounts {
  /** The most likely arm in the first profile. */
  arm: string;
  fractions: Pair;
}

/** An indirect call site, with the fraction of calls to each target. */
export interface ChangedCall extends SiteCounts {
  targets: { name: string; fractions: Pair }[];
}

/** A guard or bailout inserted by a step, with its failure rate in each profile. */
export interface Speculation {
  kind: 'guard' | 'bailout';
  /** Function name. */
  name: string;
  /** Label of the failure successor in the compared revision. */
  block: string;
  sourceKey: string;
  executionCounts: Pair<number | null>;
  failureCounts: Pair<number | null>;
  /** `failureCounts` divided by `executionCounts`, or null if never executed. */
  failureRates: Pair<number | null>;
  /** True if the failure rate is significantly higher in the second profile. */
  hasRegressed: boolean;
}

/** Each list is sorted by descending magnitude of change. */
export interface ProfileComparison {
  profiles: Pair<StoredProfile>;
  functions: (FunctionWeightChange & WithDisplayName)[];
  branches: (FlippedBranch & WithDisplayName)[];
  calls: (ChangedCall & WithDisplayName)[];
  speculations: (Speculation & WithDisplayName)[];
}
