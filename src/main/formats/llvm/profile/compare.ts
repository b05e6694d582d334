import type { ChangedCall, FlippedBranch, Pair } from '../../../../shared/profiles.ts';
import type { LlvmModule } from '../module.ts';
import { toFunctionName } from '../ir/names.ts';
import { ProfileNames } from './profile-names.ts';
import { CALL_TARGETS } from './value-profile.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { mapPair } from '../../../core/profile/compare.ts';
import { sumCounts, type Profile, type ValueCounts } from '../../../core/profile/profile.ts';
import { collectSites } from './sites.ts';

/** A smaller change in probability is treated as noise, even if it crosses 0.5. */
const MIN_PROBABILITY_CHANGE = 0.1;

/** Returns the branches and indirect calls that executed in both `profiles` and whose distribution changed. */
export function compareSites(
  module: LlvmModule,
  profiles: Pair<Profile>,
): { branches: FlippedBranch[]; calls: ChangedCall[] } {
  const names = new ProfileNames(module);
  const branches: FlippedBranch[] = [];
  const calls: ChangedCall[] = [];
  for (const [name, { sites }] of profiles[0].functions) {
    const secondSites = profiles[1].functions.get(name)?.sites;
    let instructions: Instruction[] | undefined;
    const getInstruction = (index: string): Instruction =>
      (instructions ??= collectSites(module.load(name)))[Number(index)];
    for (const [index, first] of Object.entries(sites.arms)) {
      const second = secondSites?.arms[Number(index)];
      const flip = second && findFlippedArm([first, second]);
      if (!flip) continue;
      const { op, parent } = getInstruction(index);
      const arm = op === 'select' ? `select ${flip.arm === 0}` : parent.successors[flip.arm].to.label;
      const counts = mapPair([first, second], (armCounts) => Math.round(sumCounts(armCounts)));
      branches.push({ name, block: parent.label, counts, arm, fractions: flip.fractions });
    }
    for (const [index, first] of Object.entries(sites.values)) {
      const second = secondSites?.values[Number(index)];
      const targets = second && first.kind === CALL_TARGETS && findChangedTargets(names, [first, second]);
      if (!targets) continue;
      const counts = mapPair([first, second], ({ total }) => Math.round(total));
      calls.push({ name, block: getInstruction(index).parent.label, counts, targets });
    }
  }
  const computeImpact = (counts: Pair, probabilities: Pair): number =>
    Math.min(...counts) * Math.abs(probabilities[0] - probabilities[1]);
  return {
    branches: branches.sort((a, b) => computeImpact(b.counts, b.fractions) - computeImpact(a.counts, a.fractions)),
    calls: calls.sort((a, b) => Math.min(...b.counts) - Math.min(...a.counts)),
  };
}

function findFlippedArm(arms: Pair<readonly number[]>): { arm: number; fractions: Pair } | null {
  const [arm, secondHottestArm] = mapPair(arms, (counts) =>
    counts.reduce((maxIndex, count, i) => (count > counts[maxIndex] ? i : maxIndex), 0),
  );
  const fractions = mapPair(arms, (counts) => counts[arm] / sumCounts(counts));
  const isFlip = arms[1][secondHottestArm] > arms[1][arm] && arms[0][arm] > arms[0][secondHottestArm];
  return isFlip && fractions[0] - fractions[1] >= MIN_PROBABILITY_CHANGE ? { arm, fractions } : null;
}

function findChangedTargets(names: ProfileNames, sites: Pair<ValueCounts>): ChangedCall['targets'] | null {
  const targets = [...new Set(sites.flatMap(({ values }) => Object.keys(values)))].map((hash) => ({
    hash,
    fractions: mapPair(sites, ({ values, total }) => Math.max(0, values[hash] ?? 0) / total),
  }));
  if (targets.every(({ fractions }) => Math.abs(fractions[0] - fractions[1]) < MIN_PROBABILITY_CHANGE)) return null;
  return targets
    .sort((a, b) => sumCounts(b.fractions) - sumCounts(a.fractions))
    .map(({ hash, fractions }) => ({
      name: toFunctionName(names.findSymbolByHash(BigInt(hash)) ?? '@unknown'),
      fractions,
    }));
}
