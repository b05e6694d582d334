import { groupBy } from '../../../core/group-by.ts';
import path from 'node:path';
import type { FunctionMatchStatus } from '../../../../shared/profile-match.ts';
import { sumCounts } from '../../../core/profile/profile.ts';
import { listDefinitions, toLinkageName, type Definition } from '../../../formats/llvm/annotation/definitions.ts';
import type { ProfileRecord } from '../../../formats/llvm/annotation/profile-text.ts';
import { getSourceFileName } from '../../../formats/llvm/ir/source-filename.ts';
import type { LlvmModule } from '../../../formats/llvm/module.ts';
import { getShortName } from '../../function-names.ts';
import type { ProfileFile } from './profile-file.ts';

export interface MatchEvidence {
  /** The linkage names of the functions whose samples refer to source lines that have moved. */
  shiftedFunctions?: ReadonlySet<string>;
  /** Returns LLVM's CFG hash of the function `name`. */
  getCfgHash?(name: string): string | null;
}

export interface FunctionAttribution extends Definition {
  status: FunctionMatchStatus;
  totalCount: number;
}

/** Which records of a profile describe a module. The others belong to other translation units or executables. */
export interface Attribution {
  /** The module's source path in the form that the profile uses. */
  source: string;
  functions: FunctionAttribution[];
  /** The records of this code that no function has, because its symbol or source path changed or it was removed. */
  orphans: ProfileRecord[];
  /** Whether a function that only this translation unit can define matched, which shows that it was profiled. */
  isProfiled: boolean;
}

/** Takes each status from whether the function has an entry count in `annotated`, since LLVM rarely warns. */
export function attributeRecords(
  annotated: LlvmModule,
  profile: ProfileFile,
  evidence: MatchEvidence = {},
): Attribution {
  const sourcePath = Buffer.from(getSourceFileName(annotated)).toString('latin1');
  // Clang's front end prefixes a static function with the base name of its source file.
  const isModuleSource = ({ source }: ProfileRecord): boolean =>
    source === sourcePath || (profile.kind === 'front-end' && source === path.basename(sourcePath));
  const recordsBySymbol = groupBy(profile.records, ({ symbol }) => symbol);
  const claimedRecords = new Set<ProfileRecord>();
  const functions = listDefinitions(annotated).map((definition): FunctionAttribution => {
    const { name, linkageName, isLocal, pgoName } = definition;
    const records = (recordsBySymbol.get(pgoName?.symbol ?? linkageName) ?? []).filter((record) => {
      if (record.source === null) return !isLocal || profile.kind === 'sample';
      return isModuleSource(record) || record.source === pgoName?.source;
    });
    for (const record of records) claimedRecords.add(record);
    const hasCount = (annotated.getFunctionInfo(name)?.entryCount ?? NaN) >= 0;
    const isMatched = hasCount && !evidence.shiftedFunctions?.has(linkageName);
    // Records of one name with other hashes describe other executables, each of which has a `main`.
    const hash = isMatched && records.length > 1 ? evidence.getCfgHash?.(name) : null;
    const totalCount = sumCounts(records.map((record) => (!hash || record.hash === hash ? record.totalCount : 0)));
    return { ...definition, status: isMatched ? 'matched' : records.length > 0 ? 'mismatched' : 'missing', totalCount };
  });
  const strongFunctions = functions.filter(({ isStrong }) => isStrong);
  const isProfiled = strongFunctions.length === 0 || strongFunctions.some(({ status }) => status === 'matched');

  const declaredSymbols = new Set(annotated.symbols.listSymbols().map(toLinkageName));
  const unclaimedRecords = profile.records.filter((record) => !claimedRecords.has(record));
  const undeclaredRecords = unclaimedRecords.filter(
    ({ source, symbol }) => source === null && !declaredSymbols.has(symbol),
  );
  const moduleStatics = unclaimedRecords.filter(isModuleSource);
  const otherStaticFunctions = unclaimedRecords.filter((record) => record.source !== null && !isModuleSource(record));
  const missingFunctions = functions.filter(({ status }) => status === 'missing');
  const isWholeProgram =
    recordsBySymbol.get('main')?.length === 1 &&
    functions.some(({ linkageName }) => linkageName === 'main') &&
    unclaimedRecords.length === undeclaredRecords.length + moduleStatics.length;
  // Files in different directories may be compiled under one path. If all functions match, the rest is another file's.
  const hasModuleStatics =
    unclaimedRecords.length === moduleStatics.length || functions.some(({ status }) => status !== 'matched');
  const orphans = new Set([
    ...(hasModuleStatics ? moduleStatics : []),
    ...(isWholeProgram && missingFunctions.length > 0
      ? undeclaredRecords
      : findRenamedRecords(missingFunctions, undeclaredRecords, evidence)),
    ...findRenamedRecords(
      missingFunctions.filter(({ linkageName }) => RUST_HASH.test(linkageName)),
      otherStaticFunctions,
      {},
    ),
    ...(isProfiled && !profile.records.some(isModuleSource)
      ? findMovedRecords(missingFunctions, otherStaticFunctions)
      : []),
  ]);
  return { source: sourcePath, functions, orphans: [...orphans], isProfiled };
}

export const RUST_HASH = /17h[0-9a-f]{16}E$/;

/** Finds the `records` of `missingFunctions` by demangled name without parameters, or else by CFG hash. */
function findRenamedRecords(
  missingFunctions: readonly Definition[],
  records: readonly ProfileRecord[],
  { getCfgHash }: MatchEvidence,
): ProfileRecord[] {
  if (missingFunctions.length === 0) return [];
  const getBaseName = (symbol: string): string =>
    RUST_HASH.test(symbol) ? symbol.replace(RUST_HASH, '') : getShortName(symbol);
  const recordsByName = groupBy(records, ({ symbol }) => getBaseName(symbol));
  const recordsByHash = groupBy(records, ({ hash }) => hash);
  return missingFunctions.flatMap(({ name, linkageName }) => {
    const sameName = recordsByName.get(getBaseName(linkageName));
    if (sameName || records.length === 0) return sameName ?? [];
    const sameHash = recordsByHash.get(getCfgHash?.(name) ?? '') ?? [];
    // All functions without branches have the same hash.
    return sameHash.length === 1 || sameHash[0]?.counterCount > 1 ? sameHash : [];
  });
}

/** Finds the `records` of each source file whose static functions are mostly among `missingFunctions`. */
function findMovedRecords(missingFunctions: readonly Definition[], records: readonly ProfileRecord[]): ProfileRecord[] {
  const names = new Set(missingFunctions.map(({ linkageName }) => linkageName));
  return [...groupBy(records, ({ source }) => source).values()]
    .filter((group) => group.filter(({ symbol }) => names.has(symbol)).length * 2 > group.length)
    .flat();
}
