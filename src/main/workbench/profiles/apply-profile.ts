import type { Module } from '../../core/ir/module.ts';
import { EMPTY_PROFILE } from '../../core/profile/profile.ts';
import { selectProfilesOfChanges } from '../../store/changes.ts';
import { selectEncodedProfiles } from '../../store/function-counts.ts';
import { selectProfilesOfSteps } from '../../store/steps.ts';
import type { Store } from '../../store/store.ts';
import { loadProfile } from './ranked-profile.ts';

/** Returns `revision`, the stored text of `step`, with the counts of `profileId`. No function is loaded. */
export function withStoredProfile(store: Store, revision: Module, step: number, profileId: number | null): Module {
  const stepProfileIds = selectProfilesOfSteps(store, step).map((row) => row.profileId);
  if (!revision.profiles || stepProfileIds.every((id) => id === profileId)) return revision;
  const profile = profileId === null ? EMPTY_PROFILE : loadProfile(store, profileId);
  const [embeddedProfileId] = stepProfileIds;
  // Empty if the embedded profile was deleted. Every function that has a count then differs from it.
  const embeddedFunctions = selectEncodedProfiles(store, embeddedProfileId);
  const selectedFunctions = selectEncodedProfiles(store, profileId);
  const profileIdsByChangedFunction = selectProfilesOfChanges(store, step);
  const currentFunctions = revision.listFunctions().filter(({ name, entryCount }) => {
    if (profileIdsByChangedFunction.has(name)) return profileIdsByChangedFunction.get(name) === profileId;
    if (entryCount >= 0 && !embeddedFunctions.has(name)) return false;
    return embeddedFunctions.get(name) === selectedFunctions.get(name);
  });
  const currentNames = new Set(currentFunctions.map(({ name }) => name));
  return revision.profiles.withProfile(profile, (name) => currentNames.has(name));
}
