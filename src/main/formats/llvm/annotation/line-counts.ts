import { InputError } from '../../../core/errors.ts';
import { inferFlow } from '../../../core/estimates/infer-flow.ts';
import { LineProfileIndex } from '../../../core/estimates/line-index.ts';
import {
  normalizeSymbol,
  type CallTarget,
  type LineProfile,
  type SourceFunction,
} from '../../../core/estimates/line-profile.ts';
import {
  collectEvidence,
  getScopeKey,
  type SourceScope,
  type Subprogram,
} from '../../../core/estimates/source-scopes.ts';
import { groupBy } from '../../../core/group-by.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import { sumCounts, type SummaryTree } from '../../../core/profile/profile.ts';
import type { FunctionMatchSummary } from '../../../../shared/profile-match.ts';
import { getAttachment } from '../ir/attachments.ts';
import { getCalleeSymbol, isInlineAssembly } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { setSummary, summarizeCounts } from '../profile/summary.ts';
import { hashName } from '../profile/profile-names.ts';
import { CALL_TARGETS, setValueProfile } from '../profile/value-profile.ts';
import { setWeights } from '../profile/weights.ts';
import { createBranchPriors } from './branch-priors.ts';
import { listDefinitions } from './definitions.ts';
import { decodeUtf8 } from './profile-text.ts';
import { collectSourceScopes, readSubprogram } from './source-sites.ts';

/** Fewer samples than this can miss a function's lines by chance. */
const MIN_STALE_COUNT = 3;

export interface LineMatch {
  /** The functions that the profile has records for. */
  functions: FunctionMatchSummary[];
  /** The records in the module's own source files that none of its functions has. */
  orphans: { name: string; totalCount: number }[];
}

interface Candidate {
  func: Func;
  subprogram: Subprogram;
  scopes: SourceScope[];
  isStrong: boolean;
}

/** Applies one profile to any number of modules. They get the same summary, so that they can be linked. */
export class LineCountAnnotator {
  readonly #profile: LineProfile;
  readonly #index: LineProfileIndex;
  readonly #summary: SummaryTree;

  constructor(profile: LineProfile) {
    this.#profile = profile;
    this.#index = new LineProfileIndex(profile);
    const counts = profile.functions.map(({ locations }) =>
      locations.flatMap(({ column, count }) => (column === 0 ? count : [])),
    );
    this.#summary = summarizeCounts(
      counts.map(([count = 0]) => count),
      counts.flatMap((list) => list.slice(1)),
      true,
    );
  }

  /** Sets the counts of the functions of `module` that have records. The counts of the others stay unknown. */
  annotate(module: LlvmModule): LineMatch {
    const functions: FunctionMatchSummary[] = [];
    const usedRecords = new Set<SourceFunction>();
    const ownFiles = new Set<string | null>();
    const copyCounts = new Map<string, number>();
    for (const { scopes } of this.#readCandidates(module)) {
      for (const key of scopes.map(getScopeKey)) copyCounts.set(key, (copyCounts.get(key) ?? 0) + 1);
    }
    const isExhaustive = this.#profile.source === 'gcov';
    for (const { func, subprogram, scopes, isStrong } of this.#readCandidates(module)) {
      const { observations, callTargets, records, totalCount, isExecuted, isStale } = collectEvidence(
        func.entry,
        scopes,
        this.#index,
        copyCounts,
      );
      for (const record of [...records, ...this.#index.findRecords(subprogram, subprogram.file)])
        usedRecords.add(record);
      if (isStrong) ownFiles.add(this.#index.resolveFile(subprogram.file));
      if (!isExecuted && !isStale && !(isExhaustive && records.some(({ name }) => name === subprogram.name))) continue;
      if (isStale && totalCount < MIN_STALE_COUNT) continue;
      const counts = isStale ? null : inferFlow(func, isExecuted ? observations : [], createBranchPriors(func));
      if (counts) writeCounts(module, func, counts, callTargets, isExhaustive ? 0 : 1);
      const status = counts ? 'matched' : 'mismatched';
      functions.push({ name: subprogram.symbol ?? func.name, status, totalCount: Math.round(totalCount) });
    }
    setSummary(module.metadata, this.#summary);
    const orphans = this.#profile.functions
      .filter((record) => ownFiles.has(record.file) && !usedRecords.has(record) && record.name !== '')
      .map(({ name, symbol, totalCount }) => ({ name: symbol ?? name, totalCount: Math.round(totalCount) }));
    return { functions, orphans: orphans.filter(({ totalCount }) => totalCount > 0) };
  }

  /** Parses, one at a time, the functions of `module` whose source file is in the profile. */
  *#readCandidates(module: LlvmModule): Generator<Candidate> {
    for (const { name, linkageName, header, isStrong } of listDefinitions(module)) {
      const node = module.metadata.get(getAttachment(header.attachments, 'dbg'));
      if (!node) continue;
      const subprogram = { ...readSubprogram(module.metadata, node), symbol: decodeUtf8(linkageName) };
      const func = this.#index.resolveFile(subprogram.file) === null ? null : loadFunction(module, name);
      if (func) yield { func, subprogram, isStrong, scopes: collectSourceScopes(module.metadata, func, subprogram) };
    }
  }
}

/** Returns null for a function that cannot be parsed. It is passed through, and reported when it is opened. */
function loadFunction(module: LlvmModule, name: string): Func | null {
  try {
    return module.load(name);
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

function writeCounts(
  module: LlvmModule,
  func: Func,
  counts: Map<Block | Edge, number>,
  callTargets: ReadonlyMap<Instruction, CallTarget[]>,
  minCount: number,
): void {
  const getCount = (member: Block | Edge): number => Math.max(minCount, Math.round(counts.get(member) ?? 0));
  const isExecuted = func.blocks.some((block) => getCount(block) > 0);
  func.entryCount = Math.max(getCount(func.entry), Number(isExecuted));
  for (const block of isExecuted ? func.blocks : []) {
    const count = getCount(block);
    if (block.successors.some((edge) => getCount(edge) > 0))
      for (const edge of block.successors) edge.weight = getCount(edge);
    // With a sample summary, LLVM takes a call's count from its own weight, and treats a call without one as cold.
    for (let call = block.first; call; call = call.next) {
      if (call.op === 'call' && !isInlineAssembly(call) && !getCalleeSymbol(call)?.startsWith('@llvm.'))
        setWeights(module.metadata, call, [Math.min(count, 2 ** 32 - 1)]);
    }
  }
  for (const [call, targets] of callTargets) {
    const total = getCount(call.parent);
    const sumWeights = (group: CallTarget[]): number => sumCounts(group.map(({ weight }) => weight));
    // Targets that fall far short of the call's own count leave the rest to unknown ones.
    const totalWeight = Math.max(sumWeights(targets), total / 2);
    const values = Array.from(groupBy(targets, ({ symbol }) => normalizeSymbol(symbol)).values(), (group) => ({
      // After linking, LLVM looks a target up by its symbol alone, as in its own sample profiles.
      value: hashName(group[0].symbol.replace(/\.(llvm|lto_priv)\..*/, '')),
      count: Math.floor((total * sumWeights(group)) / totalWeight),
    }));
    setValueProfile(module.metadata, call, { kind: CALL_TARGETS, total, values });
  }
  module.save(func);
}
