import type { FunctionStats } from '../../shared/api/functions.ts';
import type { FunctionProfile } from '../core/profile/profile.ts';
import { decodeFunctionProfile, encodeFunctionProfile } from './serializers/function-profile.ts';
import { deserializeFunctionCounts, type FunctionCountsRecord } from './serializers/records.ts';
import type { Store } from './store.ts';

/** A profile's counts for a function in the imported module. */
export type FunctionCounts = Omit<FunctionStats, 'blockCount'>;

/** `matched` is the part of a profile that applies to its module. `original` is all that was recorded. */
export type ProfilePart = 'matched' | 'original';

const PART_CONDITIONS: Record<ProfilePart, string> = { matched: 'is_matched', original: 'TRUE' };
const WEIGHT_COLUMNS: Record<ProfilePart, string> = { matched: 'weight', original: 'original_weight' };

export function insertFunctionCounts(
  store: Store,
  profileId: number,
  counts: Record<ProfilePart, readonly FunctionCounts[]>,
  profiles: ReadonlyMap<string, FunctionProfile>,
): void {
  const sql = `INSERT INTO function_counts (run, function, entry_count, profile, original_weight, weight, is_matched)
    VALUES (?, ?, ?, ?, ?, ?, ?)`;
  const weights = new Map(counts.matched.map(({ name, weight }) => [name, weight]));
  for (const { name, entryCount, weight } of counts.original) {
    const profile = profiles.get(name);
    const profileText = profile ? encodeFunctionProfile(profile) : null;
    store.run(
      sql,
      profileId,
      name,
      entryCount,
      profileText,
      weight,
      weights.get(name) ?? null,
      Number(weights.has(name)),
    );
  }
}

export function selectFunctionCounts(store: Store, profileId: number, part: ProfilePart = 'matched'): FunctionCounts[] {
  const sql = `SELECT function, entry_count, ${WEIGHT_COLUMNS[part]} AS weight FROM function_counts
    WHERE run = ? AND ${PART_CONDITIONS[part]}`;
  return store.all<FunctionCountsRecord>(sql, profileId).map(deserializeFunctionCounts);
}

export function selectFunctionProfiles(
  store: Store,
  profileId: number | null,
  part: ProfilePart = 'matched',
): Map<string, FunctionProfile> {
  const encodedProfiles = selectEncodedProfiles(store, profileId, part);
  return new Map(Array.from(encodedProfiles, ([name, text]) => [name, decodeFunctionProfile(text)]));
}

/** Returns each function's profile as it is stored. Equal texts are equal profiles, so this suffices to compare. */
export function selectEncodedProfiles(
  store: Store,
  profileId: number | null,
  part: ProfilePart = 'matched',
): Map<string, string> {
  const sql = `SELECT function, profile FROM function_counts
    WHERE run = ? AND profile IS NOT NULL AND ${PART_CONDITIONS[part]}`;
  const rows = store.all<{ function: string; profile: string }>(sql, profileId);
  return new Map(rows.map((row) => [row.function, row.profile]));
}
