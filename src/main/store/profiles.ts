import type { ProfileMatch } from '../../shared/profile-match.ts';
import { summarizeProfileMatch, type StoredProfile } from '../../shared/profiles.ts';
import type { Profile } from '../core/profile/profile.ts';
import { requireRow } from './modules.ts';
import { decodeProfileMatch, encodeMatchSummary, encodeProfileMatch } from './serializers/profile-match.ts';
import { deserializeProfile, type ProfileRecord } from './serializers/records.ts';
import type { Store } from './store.ts';

export interface NewProfile
  extends Partial<Pick<StoredProfile, 'command' | 'note' | 'createdAt'>>, Pick<Profile, 'summary' | 'isSampled'> {
  name: string;
  match?: ProfileMatch;
  /** The match against the build that the profile was first applied to. */
  originalMatch: ProfileMatch | null;
}

const SELECT_PROFILES = 'SELECT id, module, name, created_at, command, note, fit_summary FROM runs';

export function insertProfile(store: Store, module: number, profile: NewProfile): number {
  const { name, createdAt = Date.now(), command = null, note = '', match = null, summary } = profile;
  const jsonColumns = [
    encodeMatchSummary(match && summarizeProfileMatch(match)),
    JSON.stringify(summary),
    encodeProfileMatch(match),
    encodeProfileMatch(profile.originalMatch),
  ];
  return store.run(
    `INSERT INTO runs (module, name, created_at, command, note, fit_summary, summary, fit, original_fit, is_sampled)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    [module, name, createdAt, command, note, ...jsonColumns, Number(profile.isSampled)],
  );
}

export function selectProfileSummaries(store: Store, module: number): StoredProfile[] {
  return store.all<ProfileRecord>(`${SELECT_PROFILES} WHERE module = ? ORDER BY id`, module).map(deserializeProfile);
}

export function selectProfileSummary(store: Store, id: number): StoredProfile {
  return deserializeProfile(
    requireRow(store, `profile ${id}`, store.get<ProfileRecord>(`${SELECT_PROFILES} WHERE id = ?`, id)),
  );
}

export function selectProfileMatch(store: Store, profileId: number | null): ProfileMatch | null {
  return decodeProfileMatch(store.selectColumn<string>('SELECT fit FROM runs WHERE id = ?', profileId).at(0) ?? 'null');
}

export function selectOriginalMatch(store: Store, profileId: number): ProfileMatch | null {
  return decodeProfileMatch(store.selectColumn<string>('SELECT original_fit FROM runs WHERE id = ?', profileId)[0]);
}

export function selectProfileProperties(store: Store, profileId: number): Pick<Profile, 'summary' | 'isSampled'> {
  const sql = 'SELECT summary, is_sampled FROM runs WHERE id = ?';
  const row = requireRow(
    store,
    `profile ${profileId}`,
    store.get<{ summary: string; is_sampled: number }>(sql, profileId),
  );
  return { summary: JSON.parse(row.summary), isSampled: row.is_sampled === 1 };
}

export function updateProfileName(store: Store, profileId: number, name: string): void {
  store.run('UPDATE runs SET name = ? WHERE id = ?', name, profileId);
}

export function deleteProfile(store: Store, profileId: number): void {
  store.run('DELETE FROM runs WHERE id = ?', profileId);
}
