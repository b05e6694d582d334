import type { Input, Output } from '../../../shared/api/index.ts';
import { MAX_PROFILE_NAME_LENGTH } from '../../../shared/profiles.ts';
import { formatTimeProfileId, type StoredTimeProfile } from '../../../shared/time.ts';
import { InputError } from '../../core/errors.ts';
import { ProfileBuilder } from '../../core/samples/builder.ts';
import { isCopyOf, readBinary } from '../../services/samples/binaries.ts';
import { assertMergeable } from '../../services/samples/load.ts';
import { symbolizeProfile } from '../../services/samples/symbolize.ts';
import { getBinaryKey, inspectBinaries, type TimeProfile } from '../../services/samples/time-profile.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { selectModule, selectModules } from '../../store/modules.ts';
import { selectProfileSummaries } from '../../store/profiles.ts';
import {
  deleteTimeProfile,
  selectActiveTimeProfileId,
  selectTimeProfile,
  selectTimeProfiles,
  updateActiveTimeProfile,
  updateTimeProfileName,
} from '../../store/time-profiles.ts';
import type { Workspace } from '../workspace.ts';
import { addTimeProfile, loadTimeProfile, replaceTimeProfileSymbols } from './stored-profiles.ts';

export function listTimeProfiles(
  { store }: Workspace,
  { module }: Input<'listTimeProfiles'>,
): Output<'listTimeProfiles'> {
  const activeId = module === undefined ? null : selectActiveTimeProfileId(store, module);
  return { profiles: selectTimeProfiles(store), activeId };
}

/** Finds a time profile by its ID, such as `t1`, else the latest one named `query`. */
function findTimeProfile({ store }: Workspace, query: string): StoredTimeProfile | undefined {
  const profiles = selectTimeProfiles(store);
  return (
    profiles.find(({ id }) => formatTimeProfileId(id) === query) ?? profiles.findLast(({ name }) => name === query)
  );
}

/** Resolves `query` where it may name either kind of profile. A name that both kinds have means the counts. */
export function findTimeRun(workspace: Workspace, query: string): StoredTimeProfile | undefined {
  const { store } = workspace;
  const countProfiles = selectModules(store).flatMap(({ id }) => selectProfileSummaries(store, id));
  const isCounts = countProfiles.some(({ id, name }) => String(id) === query || name === query);
  return isCounts ? undefined : findTimeProfile(workspace, query);
}

export function requireTimeProfile(workspace: Workspace, query: string): StoredTimeProfile {
  const profile = findTimeProfile(workspace, query);
  if (profile) return profile;
  const cause = `the workspace has no time profile ${query}`;
  throw new InputError({ file: workspace.store.file, cause, hint: '`hotbench runs` lists them.' });
}

export function activateTimeProfile(
  { store }: Workspace,
  { module, timeProfile }: Input<'activateTimeProfile'>,
): undefined {
  store.transaction(() =>
    updateActiveTimeProfile(store, selectModule(store, module).id, selectTimeProfile(store, timeProfile).id),
  );
}

export function renameTimeProfile({ store }: Workspace, { timeProfile, name }: Input<'renameTimeProfile'>): undefined {
  updateTimeProfileName(store, selectTimeProfile(store, timeProfile).id, name);
}

export function removeTimeProfile({ store }: Workspace, { timeProfile }: Input<'removeTimeProfile'>): undefined {
  deleteTimeProfile(store, timeProfile);
}

export function mergeTimeProfiles(workspace: Workspace, { timeProfiles, name }: Input<'mergeTimeProfiles'>): number {
  const sum = sumTimeProfiles(workspace, timeProfiles);
  const names = timeProfiles.map((id) => selectTimeProfile(workspace.store, id).name);
  const labels = { name: name ?? names.join(' + ').slice(0, MAX_PROFILE_NAME_LENGTH) };
  return addTimeProfile(workspace, { ...sum, binaryCopies: new Map() }, labels);
}

export function sumTimeProfiles(
  workspace: Workspace,
  ids: readonly number[],
): Pick<TimeProfile, 'profile' | 'binaries'> {
  const parts = ids.map((id) => loadTimeProfile(workspace, id));
  if (parts.length === 1) return parts[0];
  const builder = new ProfileBuilder();
  for (const part of parts) {
    assertMergeable(part.name, part.profile, parts[0].profile);
    builder.addProfile(part.profile);
  }
  const binaries = new Map(parts.flatMap((part) => part.binaries).map((binary) => [getBinaryKey(binary), binary]));
  return { profile: builder.build(), binaries: [...binaries.values()] };
}

export async function locateProfiledBinary(
  workspace: Workspace,
  { timeProfile, path }: Input<'locateProfiledBinary'>,
  { signal }: TaskContext = {},
): Promise<undefined> {
  const stored = loadTimeProfile(workspace, timeProfile);
  const located = await inspectBinaries({ binary: path }, (options) =>
    symbolizeProfile(stored.profile, options, { signal }),
  );
  const file = readBinary(path);
  // The other binaries were symbolized earlier, and may have been deleted since.
  const binaries = stored.binaries.map((binary) => {
    const update = located.binaries.find((other) => getBinaryKey(other) === getBinaryKey(binary));
    const isResolved = binary.problem !== null && update?.problem === null;
    return update && (isResolved || (file && isCopyOf(file, binary))) ? { ...update, isOwn: binary.isOwn } : binary;
  });
  replaceTimeProfileSymbols(workspace, timeProfile, { ...located, binaries });
}
