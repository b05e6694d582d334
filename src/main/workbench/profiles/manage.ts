import type { Page } from '../../../shared/api/call.ts';
import type { WithDisplayName } from '../../../shared/api/functions.ts';
import type { Input } from '../../../shared/api/index.ts';
import type { FunctionMatchSummary } from '../../../shared/profile-match.ts';
import type { StoredProfile } from '../../../shared/profiles.ts';
import { InputError } from '../../core/errors.ts';
import type { Module } from '../../core/ir/module.ts';
import type { ProfileSupport } from '../../core/profile/profile-support.ts';
import { selectModule, updateSelectedProfile } from '../../store/modules.ts';
import {
  deleteProfile,
  selectProfileMatch,
  selectProfileSummary,
  selectProfileSummaries,
  updateProfileName,
} from '../../store/profiles.ts';
import { getPage } from '../queries/paging.ts';
import { withDisplayName } from '../queries/display-names.ts';
import type { Workspace } from '../workspace.ts';

export function listProfiles({ store }: Workspace, { module }: Input<'listProfiles'>): StoredProfile[] {
  return selectProfileSummaries(store, module);
}

export function listUnmatchedFunctions(
  { store }: Workspace,
  input: Input<'listUnmatchedFunctions'>,
): Page<FunctionMatchSummary & WithDisplayName> {
  const page = getPage(
    selectProfileMatch(store, input.profileId)?.functions.filter(({ status }) => status !== 'matched') ?? [],
    input,
  );
  return { ...page, rows: page.rows.map(withDisplayName) };
}

export function selectProfile({ store }: Workspace, { profile: profileId }: Input<'selectProfile'>): undefined {
  store.transaction(() => updateSelectedProfile(store, selectProfileSummary(store, profileId).module, profileId));
}

export function renameProfile({ store }: Workspace, { profile: profileId, name }: Input<'renameProfile'>): undefined {
  store.transaction(() => {
    if (
      selectProfileSummaries(store, selectProfileSummary(store, profileId).module).some(
        (existingProfile) => existingProfile.name === name && existingProfile.id !== profileId,
      )
    ) {
      throw new InputError({ cause: `the module already has a profile named ${name}`, hint: 'Use another name.' });
    }
    updateProfileName(store, profileId, name);
  });
}

/** If the removed profile was active, the latest remaining profile becomes active. */
export function removeProfile(workspace: Workspace, { profile: profileId }: Input<'removeProfile'>): undefined {
  const { store } = workspace;
  const module = getModuleOfProfiles(workspace, [profileId]).id;
  store.transaction(() => {
    deleteProfile(store, profileId);
    const latestProfile = selectProfileSummaries(store, module).at(-1);
    if (latestProfile && selectModule(store, module).profileId === null)
      updateSelectedProfile(store, module, latestProfile.id);
  });
}

/** Returns the imported module that owns `profileIds`. Throws unless it is one module, and it supports profiles. */
export function getModuleOfProfiles(
  workspace: Workspace,
  profileIds: readonly number[],
): { id: number; module: Module; support: ProfileSupport } {
  const { store } = workspace;
  const [id, secondId] = new Set(profileIds.map((profileId) => selectProfileSummary(store, profileId).module));
  if (secondId !== undefined) {
    throw new InputError({ cause: 'the profiles belong to different modules', hint: 'Select profiles of one module.' });
  }
  const { name, head } = selectModule(store, id);
  const module = workspace.getImportedModule(head);
  if (module.profiles) return { id, module, support: module.profiles };
  throw new InputError({ file: name, cause: 'its counts are part of the dump', hint: 'Open another dump instead.' });
}
