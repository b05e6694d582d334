import type { Block } from '../ir/block.ts';
import type { Instruction } from '../ir/instruction.ts';
import { sumCounts } from '../profile/profile.ts';
import type { Observation } from './infer-flow.ts';
import { isExactRecord, type FunctionIdentity, type LineProfileIndex } from './line-index.ts';
import type { CallTarget, SourceFunction } from './line-profile.ts';
import {
  alignRecords,
  createObservations,
  findCallTargets,
  getLocationKey,
  type AlignedRecords,
  type CodeSite,
} from './observations.ts';

export interface Subprogram extends FunctionIdentity {
  file: string;
  startLine: number;
}

/** The code in one file of a function, or of one copy of a function that is inlined in it. */
export interface SourceScope {
  subprogram: Subprogram;
  file: string;
  /** Null unless the code is inlined. */
  caller: { scope: SourceScope; site: CodeSite } | null;
  sites: CodeSite[];
}

export interface FunctionEvidence {
  observations: Observation[];
  callTargets: Map<Instruction, CallTarget[]>;
  records: SourceFunction[];
  /** The part of the records' `totalCount` that belongs to the function, with its inlined code. */
  totalCount: number;
  /** Whether the profile shows that this function ran, and not only another copy of a function that it inlines. */
  isExecuted: boolean;
  isStale: boolean;
}

interface ResolvedScope {
  aligned: AlignedRecords | null;
  /** The part of the records' counts that belongs to this copy, or NaN if unknown. */
  fraction: number;
  /** Whether no other function has a copy of this code. */
  isOwn: boolean;
}

/** Equal for all copies of the same code. */
export function getScopeKey({ subprogram, file }: SourceScope): string {
  return `${subprogram.name} ${subprogram.startLine} ${file}`;
}

/** `scopes` are those of one function, callers first. `copyCounts` has the number of scopes in the module by key. */
export function collectEvidence(
  entryBlock: Block,
  scopes: readonly SourceScope[],
  index: LineProfileIndex,
  copyCounts: ReadonlyMap<string, number>,
): FunctionEvidence {
  const evidence: FunctionEvidence = {
    observations: [],
    callTargets: new Map(),
    records: [],
    totalCount: 0,
    isExecuted: false,
    isStale: false,
  };
  const resolvedScopes = new Map<SourceScope, ResolvedScope>();
  for (const scope of scopes) {
    const { subprogram, file, caller, sites } = scope;
    const records = index.findRecords(subprogram, file);
    const startLine = file === subprogram.file ? subprogram.startLine : 0;
    const isExact = (record: SourceFunction): boolean => isExactRecord(record, subprogram);
    const aligned = records.length > 0 ? alignRecords(records, sites, startLine, isExact) : null;
    const parent = caller && resolvedScopes.get(caller.scope);
    const copyCount = copyCounts.get(getScopeKey(scope)) ?? 1;
    // A function from a header may have more copies in other modules.
    const isOwn = !parent || (parent.isOwn && copyCount === 1 && file === caller.scope.file);
    const fraction = parent && !isOwn ? estimateCopyFraction(aligned, parent, caller.site, copyCount) : 1;
    resolvedScopes.set(scope, { aligned, fraction, isOwn });
    evidence.records.push(...records);
    if (!aligned || Number.isNaN(fraction)) continue;
    evidence.isStale ||= aligned.isStale && !parent && startLine > 0;
    const observations = aligned.isStale ? [] : createObservations(aligned, sites, fraction);
    const entry = parent ? undefined : records.find((record) => record.entry && isExact(record))?.entry;
    if (entry) evidence.observations.push({ members: [entryBlock], ...entry });
    for (const observation of observations) evidence.observations.push(observation);
    for (const [call, targets] of aligned.isStale ? [] : findCallTargets(aligned, sites))
      evidence.callTargets.set(call, targets);
    const hasCount = sites.some(
      (site) => (aligned.locations.get(getLocationKey(site, aligned.hasColumns))?.count ?? 0) > 0,
    );
    evidence.isExecuted ||= isOwn && hasCount;
    evidence.totalCount += records.every(({ name }) => name === '')
      ? sumCounts(observations.map(({ count, exposure }) => count * (aligned.measure === 'entries' ? 1 : exposure)))
      : fraction * sumCounts(records.map(({ name, totalCount }) => (name === '' ? 0 : totalCount)));
  }
  return evidence;
}

/** The records of `callee` sum all its copies. One copy has the fraction of the entries that its call site makes. */
function estimateCopyFraction(
  callee: AlignedRecords | null,
  caller: ResolvedScope,
  site: CodeSite,
  copyCount: number,
): number {
  const call = caller.aligned?.locations.get(getLocationKey(site, caller.aligned.hasColumns));
  const entry = callee?.locations.values().next().value;
  if (!call || !entry || callee.measure === 'instructions') return NaN;
  // With few samples, the copies get equal parts.
  const oneSample = 1 / entry.exposure;
  return Math.min(1, (call.count * caller.fraction + oneSample / copyCount) / (entry.count + oneSample));
}
