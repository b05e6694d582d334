import type { ProfileMatch, MismatchCause } from '../../../shared/profile-match.ts';
import type { ProfileMatchSummary } from '../../../shared/profiles.ts';

type MatchStatusJson = 'fits' | 'partial' | 'unfit';

interface MismatchCauseJson {
  kind: 'source-path' | 'symbol-names' | 'stale' | 'stage' | 'version' | 'absent' | 'annotated' | 'estimated';
  message: string;
}

/** The output of `fit --json` and `runs fit --json`. */
export interface ProfileMatchJson {
  verdict: MatchStatusJson;
  matchedShare: number;
  functions: { name: string; status: 'matched' | 'mismatched' | 'missing'; heat: number }[];
  causes: MismatchCauseJson[];
}

export interface MatchSummaryJson {
  verdict: MatchStatusJson;
  matchedShare: number;
  causes: MismatchCauseJson[];
  counts: { matched: number; mismatched: number; missing: number };
}

export function serializeProfileMatch(match: ProfileMatch): ProfileMatchJson {
  return {
    verdict: match.status,
    matchedShare: match.matchedFraction,
    functions: match.functions.map((func) => ({ name: func.name, status: func.status, heat: func.totalCount })),
    causes: match.causes.map(serializeCause),
  };
}

export function serializeMatchSummary(summary: ProfileMatchSummary): MatchSummaryJson {
  return {
    verdict: summary.status,
    matchedShare: summary.matchedFraction,
    causes: summary.causes.map(serializeCause),
    counts: { matched: summary.counts.matched, mismatched: summary.counts.mismatched, missing: summary.counts.missing },
  };
}

function serializeCause(cause: MismatchCause): MismatchCauseJson {
  return { kind: cause.kind, message: cause.message };
}
