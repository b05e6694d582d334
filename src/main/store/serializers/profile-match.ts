import type { ProfileMatch, MismatchCause } from '../../../shared/profile-match.ts';
import type { ProfileMatchSummary } from '../../../shared/profiles.ts';

type MatchStatusJson = 'fits' | 'partial' | 'unfit';

interface MismatchCauseJson {
  kind: 'source-path' | 'symbol-names' | 'stale' | 'stage' | 'version' | 'absent' | 'annotated' | 'estimated';
  message: string;
}

/** The `runs.fit` column. */
interface ProfileMatchJson {
  verdict: MatchStatusJson;
  matchedShare: number;
  functions: { name: string; status: 'matched' | 'mismatched' | 'missing'; heat: number }[];
  causes: MismatchCauseJson[];
}

/** The `runs.fit_summary` column. */
interface MatchSummaryJson {
  verdict: MatchStatusJson;
  matchedShare: number;
  causes: MismatchCauseJson[];
  counts: { matched: number; mismatched: number; missing: number };
}

export function encodeProfileMatch(match: ProfileMatch | null): string {
  const json: ProfileMatchJson | null = match && {
    verdict: match.status,
    matchedShare: match.matchedFraction,
    functions: match.functions.map((func) => ({ name: func.name, status: func.status, heat: func.totalCount })),
    causes: match.causes.map(serializeCause),
  };
  return JSON.stringify(json);
}

export function decodeProfileMatch(text: string): ProfileMatch | null {
  const json: ProfileMatchJson | null = JSON.parse(text);
  if (!json) return null;
  return {
    status: json.verdict,
    matchedFraction: json.matchedShare,
    functions: json.functions.map((func) => ({ name: func.name, status: func.status, totalCount: func.heat })),
    causes: json.causes.map(deserializeCause),
  };
}

export function encodeMatchSummary(summary: ProfileMatchSummary | null): string {
  const json: MatchSummaryJson | null = summary && {
    verdict: summary.status,
    matchedShare: summary.matchedFraction,
    causes: summary.causes.map(serializeCause),
    counts: { matched: summary.counts.matched, mismatched: summary.counts.mismatched, missing: summary.counts.missing },
  };
  return JSON.stringify(json);
}

export function decodeMatchSummary(text: string): ProfileMatchSummary | null {
  const json: MatchSummaryJson | null = JSON.parse(text);
  if (!json) return null;
  return {
    status: json.verdict,
    matchedFraction: json.matchedShare,
    causes: json.causes.map(deserializeCause),
    counts: { matched: json.counts.matched, mismatched: json.counts.mismatched, missing: json.counts.missing },
  };
}

function serializeCause(cause: MismatchCause): MismatchCauseJson {
  return { kind: cause.kind, message: cause.message };
}

function deserializeCause(json: MismatchCauseJson): MismatchCause {
  return { kind: json.kind, message: json.message };
}
