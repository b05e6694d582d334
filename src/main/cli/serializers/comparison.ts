import type { ProfileComparison } from '../../../shared/profiles.ts';
import { serializeProfile, type ProfileJson } from './profile.ts';

type PairJson<T = number> = [T, T];

interface FunctionNamesJson {
  name: string;
  title: string;
  signature: string;
}

interface FunctionJson extends FunctionNamesJson {
  shares: PairJson<number | null>;
}

interface BranchJson extends FunctionNamesJson {
  block: string;
  counts: PairJson;
  arm: string;
  shares: PairJson;
}

interface CallJson extends FunctionNamesJson {
  block: string;
  counts: PairJson;
  targets: { name: string; shares: PairJson }[];
}

interface SpeculationJson extends FunctionNamesJson {
  kind: 'guard' | 'bailout';
  block: string;
  sourceKey: string;
  tries: PairJson<number | null>;
  failures: PairJson<number | null>;
  rates: PairJson<number | null>;
  lost: boolean;
}

/** The output of `compare --json`. */
export interface ComparisonJson {
  runs: PairJson<ProfileJson>;
  functions: FunctionJson[];
  branches: BranchJson[];
  calls: CallJson[];
  bets: SpeculationJson[];
}

export function serializeComparison(comparison: ProfileComparison): ComparisonJson {
  return {
    runs: [serializeProfile(comparison.profiles[0]), serializeProfile(comparison.profiles[1])],
    functions: comparison.functions.map((func) => ({
      name: func.name,
      shares: func.fractions,
      title: func.displayName,
      signature: func.signature,
    })),
    branches: comparison.branches.map((branch) => ({
      name: branch.name,
      block: branch.block,
      counts: branch.counts,
      arm: branch.arm,
      shares: branch.fractions,
      title: branch.displayName,
      signature: branch.signature,
    })),
    calls: comparison.calls.map((call) => ({
      name: call.name,
      block: call.block,
      counts: call.counts,
      targets: call.targets.map((target) => ({ name: target.name, shares: target.fractions })),
      title: call.displayName,
      signature: call.signature,
    })),
    bets: comparison.speculations.map((speculation) => ({
      kind: speculation.kind,
      name: speculation.name,
      block: speculation.block,
      sourceKey: speculation.sourceKey,
      tries: speculation.executionCounts,
      failures: speculation.failureCounts,
      rates: speculation.failureRates,
      lost: speculation.hasRegressed,
      title: speculation.displayName,
      signature: speculation.signature,
    })),
  };
}
