import type { ProfileKind } from '../../../../shared/profile-match.ts';

/** One function record of a profile. A function has one record per CFG hash. */
export interface ProfileRecord {
  symbol: string;
  /** The source file, for a function with internal linkage. */
  source: string | null;
  /** The CFG hash, in decimal. Null in a sample profile. */
  hash: string | null;
  /** The sum of its counters or samples. */
  totalCount: number;
  /** Usually null in an IR profile, whose counters are on edges that cannot be identified without the code. */
  entryCount: number | null;
  counterCount: number;
}

const INSTRUMENTED_RECORD = /^(.+)\n# Func Hash:\n(\d+)\n# Num Counters:\n\d+\n# Counter Values:\n([\d\n]*)/gm;
const SAMPLE_RECORD = /^(\S.*):(\d+):(\d+)\n/gm;
const CONTEXT_SENSITIVE_BIT = 1n << 60n;

/** Parses the output of `llvm-profdata merge --text`, without the context-sensitive records of an IR profile. */
export function parseProfileRecords(kind: ProfileKind, text: string): ProfileRecord[] {
  if (kind === 'sample') {
    return Array.from(text.matchAll(SAMPLE_RECORD), ([, symbol, totalSamples, headSamples]) => {
      return {
        symbol,
        source: null,
        hash: null,
        totalCount: Number(totalSamples),
        entryCount: Number(headSamples),
        counterCount: 0,
      };
    });
  }
  const isEntryFirst = kind === 'front-end' || /^:entry_first$/m.test(text);
  const matches = [...text.matchAll(INSTRUMENTED_RECORD)].filter(
    ([, , hash]) => kind !== 'ir' || !(BigInt(hash) & CONTEXT_SENSITIVE_BIT),
  );
  return matches.map(([, name, hash, values]) => {
    const counts = values.trim().split('\n').map(Number);
    const totalCount = counts.reduce((sum, count) => sum + count, 0);
    const separatorIndex = name.lastIndexOf(getSourceSeparator(kind));
    const source = separatorIndex < 0 ? null : name.slice(0, separatorIndex);
    const entryCount = isEntryFirst || totalCount === 0 ? counts[0] : null;
    return {
      symbol: name.slice(separatorIndex + 1),
      source,
      hash,
      totalCount,
      entryCount,
      counterCount: counts.length,
    };
  });
}

/** Replaces the source path `from` with `to` in the names of static functions, including indirect call targets. */
export function replaceSourcePath(kind: ProfileKind, text: string, from: string, to: string): string {
  return text.split(`\n${from}${getSourceSeparator(kind)}`).join(`\n${to}${getSourceSeparator(kind)}`);
}

function getSourceSeparator(kind: ProfileKind): string {
  return kind === 'ir' ? ';' : ':';
}

/** Reinterprets the Latin-1 `name` from a profile as UTF-8, for display. */
export function decodeUtf8(name: string): string {
  return Buffer.from(name, 'latin1').toString();
}
