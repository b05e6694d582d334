import type { Input } from '../../../shared/api/index.ts';
import type { ProfileDiffGraph } from '../../../shared/api/profiles.ts';
import type { FunctionWeightChange, Pair, ProfileComparison } from '../../../shared/profiles.ts';
import { InputError } from '../../core/errors.ts';
import { mapPair, compareSpeculations } from '../../core/profile/compare.ts';
import type { ProfileSupport } from '../../core/profile/profile-support.ts';
import { sumCounts } from '../../core/profile/profile.ts';
import { buildHotnessDiffGraph } from '../../core/profile/hotness-diff-graph.ts';
import { selectFunctionsChangedThroughStep } from '../../store/changes.ts';
import { selectFunctionCounts } from '../../store/function-counts.ts';
import { selectModuleOfStep } from '../../store/modules.ts';
import { selectProfileSummary } from '../../store/profiles.ts';
import type { Store } from '../../store/store.ts';
import { getShortName } from '../../services/function-names.ts';
import { loadWithCounts } from '../../services/ranking.ts';
import { withDisplayName } from '../queries/display-names.ts';
import type { Workspace } from '../workspace.ts';
import { loadProfile } from './ranked-profile.ts';
import { getModuleOfProfiles } from './manage.ts';

/** A function is omitted if its fraction of the total weight changes by less than this. */
const MIN_FRACTION_DELTA = 0.0005;

export function compareProfiles(workspace: Workspace, input: Input<'compareProfiles'>): ProfileComparison {
  const { store } = workspace;
  const { step } = input;
  const { profileIds, support } = getProfilePair(workspace, input);
  const changed = new Set(selectFunctionsChangedThroughStep(store, step));
  const revisions =
    changed.size > 0 ? mapPair(profileIds, (profileId) => workspace.getRevisionWithProfile(step, profileId)) : null;
  const names = revisions?.[0].listFunctions().flatMap(({ name }) => (changed.has(name) ? name : [])) ?? [];
  const profiles = mapPair(profileIds, (profileId) => loadProfile(store, profileId));
  const { branches, calls } = support.compareSites(profiles);
  return {
    profiles: mapPair(profileIds, (profileId) => selectProfileSummary(store, profileId)),
    functions: findShiftedFunctions(store, profileIds).map(withDisplayName),
    branches: branches.map(withDisplayName),
    calls: calls.map((call) => ({
      ...withDisplayName(call),
      targets: call.targets.map(({ name, fractions }) => ({ name: getShortName(name), fractions })),
    })),
    speculations: revisions ? compareSpeculations(revisions, names).map(withDisplayName) : [],
  };
}

export function getProfileDiffGraph(
  workspace: Workspace,
  input: Input<'getProfileDiffGraph'>,
): ProfileDiffGraph | null {
  const { step, name, options } = input;
  const { profileIds } = getProfilePair(workspace, input);
  const revisions = mapPair(profileIds, (profileId) => workspace.getRevisionWithProfile(step, profileId));
  if (!revisions[0].listFunctions().some((info) => info.name === name)) return null;
  const totals = mapPair(profileIds, (profileId) =>
    sumCounts(selectFunctionCounts(workspace.store, profileId).map(({ weight }) => weight ?? 0)),
  );
  const funcs = mapPair(revisions, (revision) => loadWithCounts(revision, name));
  return buildHotnessDiffGraph(funcs, totals[1] / totals[0] || 1, options);
}

function getProfilePair(
  workspace: Workspace,
  { step, first, second }: Input<'compareProfiles'>,
): { profileIds: Pair; support: ProfileSupport } {
  const { id, support } = getModuleOfProfiles(workspace, [first, second]);
  if (id === selectModuleOfStep(workspace.store, step).id) return { profileIds: [first, second], support };
  throw new InputError({ cause: 'the profiles belong to another module', hint: 'Select profiles of this module.' });
}

function findShiftedFunctions(store: Store, profileIds: Pair): FunctionWeightChange[] {
  const fractions = mapPair(profileIds, (profileId) => {
    const functionCounts = selectFunctionCounts(store, profileId);
    const totalWeight = sumCounts(functionCounts.map(({ weight }) => weight ?? 0)) || 1;
    return new Map(functionCounts.map(({ name, weight }) => [name, weight === null ? null : weight / totalWeight]));
  });
  const getDelta = ({ fractions }: FunctionWeightChange): number => Math.abs((fractions[0] ?? 0) - (fractions[1] ?? 0));
  return [...new Set([...fractions[0].keys(), ...fractions[1].keys()])]
    .map((name) => ({ name, fractions: mapPair(fractions, (fractionsByName) => fractionsByName.get(name) ?? null) }))
    .filter((row) => getDelta(row) >= MIN_FRACTION_DELTA)
    .sort((a, b) => getDelta(b) - getDelta(a));
}
