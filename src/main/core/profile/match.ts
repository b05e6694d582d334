import type { FunctionMatchSummary, MismatchCause, ProfileMatch } from '../../../shared/profile-match.ts';
import { sumCounts } from './profile.ts';

const MIN_MATCHED_FRACTION = 0.5;

/**
 * Computes the fraction of a profile's original counts for this code that apply to it. `orphanedCount` is the total
 * count of the records that belong to this code but to none of its `functions`, such as that of a renamed function.
 */
export function summarizeMatches(
  functions: readonly FunctionMatchSummary[],
  causes: MismatchCause[],
  orphanedCount = 0,
): ProfileMatch {
  const matchedFunctions = functions.filter(({ status }) => status === 'matched');
  const total = sumTotalCounts(functions) + orphanedCount;
  const matchedFraction =
    total > 0
      ? sumTotalCounts(matchedFunctions) / total
      : Number(matchedFunctions.length > 0 || functions.length === 0);
  return {
    status: getMatchStatus(matchedFraction, matchedFunctions.length === functions.length && orphanedCount === 0),
    matchedFraction,
    functions: functions.toSorted((a, b) => b.totalCount - a.totalCount),
    causes,
  };
}

export function getMatchStatus(matchedFraction: number, isEveryFunctionMatched: boolean): ProfileMatch['status'] {
  if (isEveryFunctionMatched) return 'fits';
  return matchedFraction < MIN_MATCHED_FRACTION ? 'unfit' : 'partial';
}

/** Returns the distinct causes of `matches`, in order. */
export function mergeCauses(matches: readonly ProfileMatch[]): MismatchCause[] {
  return [...new Map(matches.flatMap(({ causes }) => causes).map((cause) => [cause.message, cause])).values()];
}

/** True if every executed function matched, so that no other build could match better. */
export function isCompleteMatch(match: ProfileMatch): boolean {
  return match.matchedFraction === 1 && match.functions.every(({ status }) => status !== 'mismatched');
}

export function isBetterMatch(match: ProfileMatch, baseline: ProfileMatch): boolean {
  return isCompleteMatch(match) || match.matchedFraction > baseline.matchedFraction;
}

function sumTotalCounts(functions: readonly FunctionMatchSummary[]): number {
  return sumCounts(functions.map(({ totalCount }) => totalCount));
}
