import { isDeepStrictEqual } from 'node:util';
import type { ProfiledBinary, StoredTimeProfile } from '../../../shared/time.ts';
import type { SampleProfile } from '../../core/samples/profile.ts';
import type { TimeProfile } from '../../services/samples/time-profile.ts';
import type { TimeProfileSummary } from '../../store/serializers/time-profile.ts';
import type { Store } from '../../store/store.ts';
import {
  insertTimeProfile,
  selectActiveTimeProfileId,
  selectBinary,
  selectSampleProfile,
  selectTimeProfile,
  selectTimeProfiles,
  updateActiveTimeProfile,
  updateTimeProfileSymbols,
  upsertBinary,
  type TimeProfileLabels,
} from '../../store/time-profiles.ts';
import type { Workspace } from '../workspace.ts';

export interface LoadedTimeProfile extends StoredTimeProfile {
  /** Symbolized, with each frame's address and each library's build ID. Cached, so it must not be mutated. */
  profile: SampleProfile;
}

/** Stores `timeProfile` with copies of its own binaries, and activates it for `modules`. Returns its ID. */
export function addTimeProfile(
  { store }: Workspace,
  timeProfile: TimeProfile,
  labels: TimeProfileLabels,
  modules: readonly number[] = [],
): number {
  return store.transaction(() => {
    const id = insertTimeProfile(store, labels, summarizeTimeProfile(timeProfile), timeProfile.profile);
    storeBinaryCopies(store, timeProfile);
    for (const module of modules) updateActiveTimeProfile(store, module, id);
    return id;
  });
}

/** Like `addTimeProfile`, but reuses a stored profile that has the same samples and passes `isReusable`. */
export function addDistinctTimeProfile(
  workspace: Workspace,
  timeProfile: TimeProfile,
  labels: TimeProfileLabels,
  modules: readonly number[],
  isReusable: (stored: StoredTimeProfile) => boolean,
): number {
  const { store } = workspace;
  const summary = summarizeTimeProfile(timeProfile);
  return store.transaction(() => {
    const duplicate = selectTimeProfiles(store).find(
      (stored) =>
        isReusable(stored) &&
        isDeepStrictEqual({ events: stored.events, binaries: stored.binaries }, summary) &&
        isDeepStrictEqual(selectSampleProfile(store, stored.id), timeProfile.profile),
    );
    if (!duplicate) return addTimeProfile(workspace, timeProfile, labels, modules);
    for (const module of modules) updateActiveTimeProfile(store, module, duplicate.id);
    return duplicate.id;
  });
}

export function replaceTimeProfileSymbols({ store }: Workspace, id: number, timeProfile: TimeProfile): void {
  store.transaction(() => {
    updateTimeProfileSymbols(store, id, summarizeTimeProfile(timeProfile), timeProfile.profile);
    storeBinaryCopies(store, timeProfile);
  });
}

export function loadTimeProfile(workspace: Workspace, id: number): LoadedTimeProfile {
  const stored = selectTimeProfile(workspace.store, id);
  const key = ['time profile', id, stored.revision];
  return { ...stored, profile: workspace.memoize(key, () => selectSampleProfile(workspace.store, id)) };
}

/** Returns null if `module` has no time profile. */
export function loadActiveTimeProfile(workspace: Workspace, module: number): LoadedTimeProfile | null {
  const id = selectActiveTimeProfileId(workspace.store, module);
  return id === null ? null : loadTimeProfile(workspace, id);
}

/** Returns the workspace's copy of `binary`. It has one of each own binary that has a build ID and was found. */
export function readStoredBinary({ store }: Workspace, { buildId }: Pick<ProfiledBinary, 'buildId'>): Buffer | null {
  return buildId === null ? null : selectBinary(store, buildId);
}

function storeBinaryCopies(store: Store, { binaryCopies }: TimeProfile): void {
  for (const [buildId, bytes] of binaryCopies) upsertBinary(store, buildId, bytes);
}

function summarizeTimeProfile({ profile: { events, samples }, binaries }: TimeProfile): TimeProfileSummary {
  const totals = events.map((event) => ({ ...event, total: 0 }));
  samples.weight.forEach((weight, row) => (totals[samples.event[row]].total += weight));
  return { events: totals, binaries };
}
