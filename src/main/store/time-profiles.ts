import zlib from 'node:zlib';
import type { StoredTimeProfile } from '../../shared/time.ts';
import type { SampleProfile } from '../core/samples/profile.ts';
import { requireRow } from './modules.ts';
import {
  decodeSampleProfile,
  decodeTimeProfileSummary,
  encodeSampleProfile,
  encodeTimeProfileSummary,
  type TimeProfileSummary,
} from './serializers/time-profile.ts';
import type { Store } from './store.ts';

export type TimeProfileLabels = Pick<StoredTimeProfile, 'name'> & Partial<Pick<StoredTimeProfile, 'command' | 'note'>>;

interface TimeProfileRecord {
  id: number;
  revision: number;
  name: string;
  created_at: number;
  command: string | null;
  note: string;
  summary: string;
}

const SELECT_TIME_PROFILES = 'SELECT id, revision, name, created_at, command, note, summary FROM time_profiles';

export function insertTimeProfile(
  store: Store,
  { name, command = null, note = '' }: TimeProfileLabels,
  summary: TimeProfileSummary,
  profile: SampleProfile,
): number {
  return store.run(
    'INSERT INTO time_profiles (revision, name, created_at, command, note, summary, samples) VALUES (0, ?, ?, ?, ?, ?, ?)',
    [name, Date.now(), command, note, encodeTimeProfileSummary(summary), compress(encodeSampleProfile(profile))],
  );
}

export function updateTimeProfileSymbols(
  store: Store,
  id: number,
  summary: TimeProfileSummary,
  profile: SampleProfile,
): void {
  const sql = 'UPDATE time_profiles SET revision = revision + 1, summary = ?, samples = ? WHERE id = ?';
  store.run(sql, encodeTimeProfileSummary(summary), compress(encodeSampleProfile(profile)), id);
}

export function selectTimeProfiles(store: Store): StoredTimeProfile[] {
  return store.all<TimeProfileRecord>(`${SELECT_TIME_PROFILES} ORDER BY id`).map(deserializeTimeProfile);
}

export function selectTimeProfile(store: Store, id: number): StoredTimeProfile {
  const row = store.get<TimeProfileRecord>(`${SELECT_TIME_PROFILES} WHERE id = ?`, id);
  return deserializeTimeProfile(requireRow(store, `time profile ${id}`, row));
}

export function selectSampleProfile(store: Store, id: number): SampleProfile {
  const row = store.get<{ samples: Buffer }>('SELECT samples FROM time_profiles WHERE id = ?', id);
  return decodeSampleProfile(zlib.inflateSync(requireRow(store, `time profile ${id}`, row).samples));
}

export function updateTimeProfileName(store: Store, id: number, name: string): void {
  store.run('UPDATE time_profiles SET name = ? WHERE id = ?', name, id);
}

export function deleteTimeProfile(store: Store, id: number): void {
  store.transaction(() => {
    store.run('DELETE FROM time_profiles WHERE id = ?', id);
    const buildIds = selectTimeProfiles(store).flatMap(({ binaries }) =>
      binaries.flatMap(({ buildId }) => buildId ?? []),
    );
    store.run('DELETE FROM binaries WHERE build_id NOT IN (SELECT value FROM json_each(?))', JSON.stringify(buildIds));
  });
}

export function selectActiveTimeProfileId(store: Store, module: number): number | null {
  const sql = 'SELECT time_profile FROM active_time_profiles WHERE module = ?';
  return store.selectColumn<number>(sql, module).at(0) ?? null;
}

export function updateActiveTimeProfile(store: Store, module: number, id: number): void {
  store.run('INSERT OR REPLACE INTO active_time_profiles VALUES (?, ?)', module, id);
}

export function upsertBinary(store: Store, buildId: string, bytes: Buffer): void {
  store.run('INSERT OR REPLACE INTO binaries VALUES (?, ?)', buildId, compress(bytes));
}

export function selectBinary(store: Store, buildId: string): Buffer | null {
  const bytes = store.selectColumn<Buffer>('SELECT bytes FROM binaries WHERE build_id = ?', buildId).at(0);
  return bytes ? zlib.inflateSync(bytes) : null;
}

function compress(bytes: Buffer): Buffer {
  return zlib.deflateSync(bytes, { level: zlib.constants.Z_BEST_SPEED });
}

function deserializeTimeProfile(row: TimeProfileRecord): StoredTimeProfile {
  const { id, revision, name, command, note } = row;
  return { id, revision, name, createdAt: row.created_at, command, note, ...decodeTimeProfileSummary(row.summary) };
}
