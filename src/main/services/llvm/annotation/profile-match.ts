import type { ProfileMatch, MismatchCause, FunctionMatchSummary } from '../../../../shared/profile-match.ts';
import { summarizeMatches } from '../../../core/profile/match.ts';
import { sumCounts } from '../../../core/profile/profile.ts';
import { getProducerMajor, hasTailCallMarkers } from '../../../formats/llvm/annotation/producer.ts';
import { decodeUtf8 } from '../../../formats/llvm/annotation/profile-text.ts';
import type { IrFile } from '../../../toolchain/opt.ts';
import { getShortName } from '../../function-names.ts';
import { parseIr } from '../ir-files.ts';
import type { ProfileFile } from './profile-file.ts';
import { attributeRecords, RUST_HASH, type Attribution, type MatchEvidence } from './record-attribution.ts';

const MAX_LISTED_ORPHANS = 5;
/** The .profdata format version written by each LLVM major version. */
const FORMAT_VERSIONS: Record<number, number> = { 19: 12, 22: 13 };

const LATER_STAGE_CAUSE: MismatchCause = {
  kind: 'stage',
  message:
    'This IR was optimized past the point where -fprofile-generate inserts counters. For a profile from such a build, pass the source file with its compiler flags; or record a profile from this IR.',
};

export const MOVED_LINES_CAUSE: MismatchCause = {
  kind: 'stale',
  message: 'The profile is stale: its samples refer to source lines that have moved. Record it again.',
};

const MISSING_FUNCTIONS_CAUSE: MismatchCause = {
  kind: 'absent',
  message:
    'Functions missing from the profile have unknown counts. They are new, were not linked or instrumented (a front-end profile skips system headers), or never ran and were dropped by `llvm-profdata merge --sparse`; or the profile belongs to another program.',
};

export function computeProfileMatch(annotated: IrFile, profile: ProfileFile, evidence?: MatchEvidence): ProfileMatch {
  const attribution = attributeRecords(parseIr(annotated), profile, evidence);
  // A short-running function may have no samples, which is not a mismatch.
  const omitsMissing = profile.kind === 'sample' && attribution.functions.some(({ status }) => status !== 'missing');
  const functions = attribution.functions
    .filter(({ status }) => !omitsMissing || status !== 'missing')
    .map(({ linkageName, status, totalCount }) => ({ name: decodeUtf8(linkageName), status, totalCount }));
  const orphans = attribution.orphans
    .filter(({ totalCount }) => totalCount > 0)
    .map(({ symbol, totalCount }) => ({ name: decodeUtf8(symbol), totalCount }));
  return summarizeWithOrphans(functions, orphans, [
    ...findRenameCauses(attribution),
    ...findMismatchCauses(annotated, profile, attribution),
    ...(functions.some(({ status }) => status === 'missing') && orphans.length === 0 ? [MISSING_FUNCTIONS_CAUSE] : []),
  ]);
}

/** Combines the per-module `matches` of one program. */
export function combineProfileMatches(matches: readonly ProfileMatch[]): ProfileMatch {
  if (matches.length === 1) return matches[0];
  const moduleCauses = matches.flatMap(({ causes, orphans }) =>
    causes.filter(({ message }) => !orphans || message !== describeOrphans(orphans)),
  );
  const causes = new Map(moduleCauses.map((cause) => [cause.message, cause]));
  const functions = matches.flatMap((match) => match.functions);
  // A record that one module classified as a renamed function may match a function in another module.
  const getKey = ({ name, totalCount }: Orphan): string => `${totalCount} ${name}`;
  const orphans = new Map(matches.flatMap((match) => match.orphans ?? []).map((orphan) => [getKey(orphan), orphan]));
  for (const func of functions) orphans.delete(getKey(func));
  const combinedMatch = summarizeWithOrphans(functions, [...orphans.values()], [...causes.values()]);
  return combinedMatch.causes.some(({ kind }) => kind === 'annotated')
    ? { ...combinedMatch, status: 'unfit' }
    : combinedMatch;
}

export function prependCause(match: ProfileMatch, cause: MismatchCause): ProfileMatch {
  return { ...match, causes: [cause, ...match.causes] };
}

type Orphan = NonNullable<ProfileMatch['orphans']>[number];

export function summarizeWithOrphans(
  functions: FunctionMatchSummary[],
  orphans: Orphan[],
  causes: MismatchCause[],
): ProfileMatch {
  if (orphans.length === 0) return summarizeMatches(functions, causes);
  const orphanedCount = sumCounts(orphans.map(({ totalCount }) => totalCount));
  const allCauses = [...causes, { kind: 'symbol-names', message: describeOrphans(orphans) } as const];
  return { ...summarizeMatches(functions, allCauses, orphanedCount), orphans };
}

function describeOrphans(orphans: readonly Orphan[]): string {
  const hottestOrphans = orphans.toSorted((a, b) => b.totalCount - a.totalCount).slice(0, MAX_LISTED_ORPHANS);
  const list = hottestOrphans.map(({ name, totalCount }) => `${getShortName(name)} (${totalCount})`).join(', ');
  const suffix = orphans.length > hottestOrphans.length ? ` and ${orphans.length - hottestOrphans.length} more` : '';
  return `No function receives the counts of ${list}${suffix}. These were renamed, moved, inlined or removed after the profiled build. Record the profile again.`;
}

function findRenameCauses({ source, functions, orphans }: Attribution): MismatchCause[] {
  const missingNames = new Set(
    functions.flatMap(({ status, linkageName }) => (status === 'missing' ? linkageName : [])),
  );
  const causes: MismatchCause[] = [];
  const movedPaths = new Set(orphans.flatMap((record) => (missingNames.has(record.symbol) && record.source) || []));
  if (movedPaths.size > 0) {
    const pathList = Array.from(movedPaths, (movedPath) => `"${decodeUtf8(movedPath)}"`).join(' or ');
    const message = `Static functions are named after their source path, which is ${pathList} in the profile and "${decodeUtf8(source)}" here. Compile the file under the path that the profiled build used.`;
    causes.push({ kind: 'source-path', message });
  }
  if (orphans.some(({ symbol }) => RUST_HASH.test(symbol) && !missingNames.has(symbol)) && missingNames.size > 0) {
    const message =
      'The Rust symbols have different hashes in the profile. Use the rustc, crate name and -Cmetadata of the profiled build.';
    causes.push({ kind: 'symbol-names', message });
  }
  return causes;
}

function findMismatchCauses(
  ir: IrFile,
  profile: ProfileFile,
  { source, functions, orphans }: Attribution,
): MismatchCause[] {
  const mismatchedCount = functions.filter(({ status }) => status === 'mismatched').length;
  if (mismatchedCount === 0) return [];
  if (profile.kind === 'sample') return [MOVED_LINES_CAUSE];
  const causes: MismatchCause[] = [];
  const major = getProducerMajor(parseIr(ir)) ?? 0;
  if (profile.formatVersion !== null && profile.formatVersion !== (FORMAT_VERSIONS[major] ?? profile.formatVersion)) {
    const message = `The profile was written by a different LLVM version than the code (LLVM ${major}). Build both with the same compiler.`;
    causes.push({ kind: 'version', message });
  }
  const message =
    'The profile may be stale: mismatched functions had a different CFG in the profiled build. Its source, flags or compiler version differed, or it was another program. Record it again.';
  causes.push({ kind: 'stale', message });
  // Calls are marked `tail` only after instrumentation.
  if (profile.kind !== 'ir' || !hasTailCallMarkers(parseIr(ir))) return causes;
  const wasInlined =
    orphans.some((record) => record.source === source) || mismatchedCount > Math.max(1, functions.length / 4);
  return wasInlined ? [LATER_STAGE_CAUSE, ...causes] : [...causes, LATER_STAGE_CAUSE];
}
