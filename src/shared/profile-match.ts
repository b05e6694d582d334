export type ProfileKind = 'ir' | 'front-end' | 'sample';

/** `mismatched`: the profile's record describes a different CFG. `missing`: the profile has no record of that name. */
export type FunctionMatchStatus = 'matched' | 'mismatched' | 'missing';

export interface FunctionMatchSummary {
  name: string;
  status: FunctionMatchStatus;
  /** Sum of the function's counters or samples in the profile. */
  totalCount: number;
}

export interface MismatchCause {
  kind: 'source-path' | 'symbol-names' | 'stale' | 'stage' | 'version' | 'absent' | 'annotated' | 'estimated';
  /** User-facing description of the cause, with a hint for fixing it. */
  message: string;
}

/** The result of matching a profile against a module. */
export interface ProfileMatch {
  /** A profile with status `unfit` is applied only on explicit user request. */
  status: 'fits' | 'partial' | 'unfit';
  /** Fraction of the profile's counts for this code that belongs to matched functions, in [0, 1]. */
  matchedFraction: number;
  /** Sorted by descending `totalCount`. */
  functions: FunctionMatchSummary[];
  /** The profile's records for this code that none of `functions` has, such as that of a renamed function. */
  orphans?: { name: string; totalCount: number }[];
  /** Most likely first. A matching profile may also have a cause, if the mismatch was corrected automatically. */
  causes: MismatchCause[];
}
