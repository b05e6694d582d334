import type { ChangedCall, FlippedBranch, Pair } from '../../../shared/profiles.ts';
import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import type { FunctionProfile, Profile, SummaryTree } from './profile.ts';

/** The operations of a module whose counts can be extracted into a `Profile` and replaced with another. */
export interface ProfileSupport {
  /**
   * Returns this revision with the counts of `profile`, without loading any function. `isCurrent` is true for a
   * function whose stored text already has those counts.
   */
  withProfile(profile: Profile, isCurrent: (name: string) => boolean): Module;
  /** Extracts the counts of the function `name`. `func` must have counts; pass null if it was never executed. */
  readFunctionProfile(name: string, func: Func | null): FunctionProfile;
  readSummary(): Pick<Profile, 'summary' | 'isSampled'>;
  computeSummary(functions: readonly FunctionProfile[], isSampled: boolean): SummaryTree;
  computeCfgHash(func: Func): string;
  /** Returns the branches and indirect calls that executed in both `profiles` and whose distribution changed. */
  compareSites(profiles: Pair<Profile>): { branches: FlippedBranch[]; calls: ChangedCall[] };
}
