import type { Input } from '../../../shared/api/index.ts';
import type { ProfileMatch } from '../../../shared/profile-match.ts';
import { InputError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import { getMatchStatus, mergeCauses } from '../../core/profile/match.ts';
import { mergeFunctionProfiles } from '../../core/profile/merge.ts';
import { sumCounts, type FunctionProfile } from '../../core/profile/profile.ts';
import type { FunctionCounts } from '../../store/function-counts.ts';
import { selectProfileSummary } from '../../store/profiles.ts';
import type { Workspace } from '../workspace.ts';
import { getModuleOfProfiles } from './manage.ts';
import { ProfileMatcher } from './match.ts';
import { loadOriginalProfile, saveProfile, type OriginalProfile } from './ranked-profile.ts';

interface WeightedProfile {
  profile: OriginalProfile;
  weight: number;
}

const SEVERAL_BUILDS_MESSAGE =
  'The merged profiles are from different builds. The counts of a function are kept for only one version of its code.';

/** Merges the original profiles and matches the result, so that counts that do not apply are still reported. */
export function mergeProfiles(workspace: Workspace, input: Input<'mergeProfiles'>): number {
  const { store } = workspace;
  const {
    id: moduleId,
    module,
    support,
  } = getModuleOfProfiles(
    workspace,
    input.parts.map(({ profileId }) => profileId),
  );
  const parts = input.parts.map(({ profileId, weight }) => ({
    profile: loadOriginalProfile(store, profileId),
    weight,
  }));
  const { isSampled } = parts[0].profile;
  if (parts.some(({ profile }) => profile.isSampled !== isSampled))
    throw new InputError({ cause: 'samples and counts cannot be merged', hint: 'Merge profiles of one kind.' });

  const matcher = new ProfileMatcher(module);
  const { functions, functionCounts, droppedWeight } = mergeFunctions(parts, matcher);
  const original: OriginalProfile = {
    functions,
    functionCounts,
    isSampled,
    summary: support.computeSummary([...functions.values()], isSampled),
    match: mergeOriginalMatches(parts, droppedWeight),
  };
  const { profile, match } = matcher.match(original);
  const note = input.parts
    .map(({ profileId, weight }) => `${weight} × ${selectProfileSummary(store, profileId).name}`)
    .join(' + ');
  const labels = { name: input.name ?? 'Merged', note, match: match.status === 'fits' ? undefined : match };
  const matchedCounts = matcher.computeWeights(profile);
  return store.transaction(() => saveProfile(store, moduleId, original, labels, matchedCounts));
}

/** If the parts have several versions of a function, keeps the one that matches the module, or else the first. */
function mergeFunctions(
  parts: readonly WeightedProfile[],
  matcher: ProfileMatcher,
): Pick<OriginalProfile, 'functions' | 'functionCounts'> & { droppedWeight: number } {
  const records = parts.flatMap(({ profile, weight }) =>
    profile.functionCounts.flatMap(({ name, weight: functionWeight }) => {
      const functionProfile = profile.functions.get(name);
      return functionProfile ? { name, functionProfile, weight, scaledWeight: (functionWeight ?? 0) * weight } : [];
    }),
  );
  const sumWeights = (group: typeof records): number => sumCounts(group.map(({ scaledWeight }) => scaledWeight));
  const functions = new Map<string, FunctionProfile>();
  const functionCounts: FunctionCounts[] = [];
  let droppedWeight = 0;
  for (const [name, group] of groupBy(records, (record) => record.name)) {
    const hashes = group.flatMap(({ functionProfile }) => functionProfile.cfgHash ?? []);
    const hash = hashes.find((candidate) => candidate === matcher.getCfgHash(name)) ?? hashes.at(0);
    const matchingParts = group.filter(({ functionProfile }) => (functionProfile.cfgHash ?? hash) === hash);
    const mergedProfile = mergeFunctionProfiles(matchingParts);
    functions.set(name, mergedProfile);
    functionCounts.push({
      name,
      entryCount: Math.ceil(mergedProfile.entryCount),
      weight: Math.round(sumWeights(matchingParts)),
    });
    droppedWeight += sumWeights(group) - sumWeights(matchingParts);
  }
  return { functions, functionCounts, droppedWeight };
}

/** Returns the fraction of the recorded counts of `parts` that the merged profile has, or null if it has all. */
function mergeOriginalMatches(parts: readonly WeightedProfile[], droppedWeight: number): ProfileMatch | null {
  const matches = parts.flatMap(({ profile: { match } }) => (match && match.status !== 'fits' ? match : []));
  if (matches.length === 0 && droppedWeight === 0) return null;
  const storedWeights = parts.map(({ profile }) => sumCounts(profile.functionCounts.map(({ weight }) => weight ?? 0)));
  // The size of a profile of which nothing matched is unknown. Assume that of the largest part.
  const recordedWeights = parts.map(({ profile, weight }, index) => {
    const fraction = profile.match?.matchedFraction ?? 1;
    return weight * (fraction > 0 ? storedWeights[index] / fraction : Math.max(...storedWeights));
  });
  const retainedWeight = sumCounts(parts.map(({ weight }, index) => weight * storedWeights[index])) - droppedWeight;
  const matchedFraction = Math.min(1, retainedWeight / sumCounts(recordedWeights) || 0);
  const causes = mergeCauses(matches);
  if (droppedWeight > 0) causes.push({ kind: 'stale', message: SEVERAL_BUILDS_MESSAGE });
  const functions = matches.flatMap((match) => match.functions.filter(({ status }) => status !== 'matched'));
  return { status: getMatchStatus(matchedFraction, false), matchedFraction, functions, causes };
}
