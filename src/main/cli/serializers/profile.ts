import type { StoredProfile } from '../../../shared/profiles.ts';
import { serializeMatchSummary, type MatchSummaryJson } from './profile-match.ts';

/** An element of `runs --json`, and of `runs` in `compare --json`. */
export interface ProfileJson {
  id: number;
  module: number;
  name: string;
  createdAt: number;
  command: string | null;
  note: string;
  fit: MatchSummaryJson | null;
  /** Only in `runs --json`. */
  chosen?: boolean;
}

export function serializeProfile(profile: StoredProfile, isSelected?: boolean): ProfileJson {
  return {
    id: profile.id,
    module: profile.module,
    name: profile.name,
    createdAt: profile.createdAt,
    command: profile.command,
    note: profile.note,
    fit: profile.match && serializeMatchSummary(profile.match),
    chosen: isSelected,
  };
}
