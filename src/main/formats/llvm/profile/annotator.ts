import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Profile } from '../../../core/profile/profile.ts';
import type { AttributeSet } from '../ir/attributes.ts';
import { getCalleeSymbol, getFunctionHeader, type Header } from '../ir/details.ts';
import { InlineMetadataTable } from '../ir/metadata.ts';
import { toFunctionName, toSymbol } from '../ir/names.ts';
import type { Overlay } from '../ir/overlay.ts';
import type { LlvmModule } from '../module.ts';
import { printFunctionAttributes } from '../transform/function-attributes.ts';
import { copyProbes, copyProbesByOrigin } from './probe-keys.ts';
import { copySiteCounts, estimateSiteCounts } from './site-counts.ts';
import { collectSites } from './sites.ts';
import { computeFunctionCounts, readProfile, roundEntryCount, withEntryCount, writeProfile } from './weights.ts';

const PROFILE_ATTRIBUTES = ['cold', 'inlinehint'];

/**
 * Gives the functions of `revision` the counts of `profile` as they are loaded. Metadata and attributes are added
 * inline, so the `!N` and `#N` numbers that a step allocates are the same on the revision and on its export.
 */
export class ProfileAnnotator {
  readonly #revision: LlvmModule;
  readonly #profile: Profile;
  readonly #isCurrent: (name: string) => boolean;
  readonly #metadata: InlineMetadataTable;
  #callCounts: Map<string, number> | null = null;

  constructor(revision: LlvmModule, profile: Profile, isCurrent: (name: string) => boolean) {
    this.#revision = revision;
    this.#profile = profile;
    this.#isCurrent = isCurrent;
    this.#metadata = new InlineMetadataTable(revision.overlay);
  }

  /** Whether the text of the function `name` in `overlay`, a fork of the revision, has another profile's counts. */
  isStale(overlay: Overlay, name: string): boolean {
    const symbol = toSymbol(name);
    return overlay.edits.get(symbol) === this.#revision.overlay.edits.get(symbol) && !this.#isCurrent(name);
  }

  /** The entry count of a function that a step added is the sum of the counts of its call sites. */
  getEntryCount(name: string): number {
    if (this.#isAdded(name)) return roundEntryCount(this.#getCallCounts().get(name) ?? NaN);
    const importedEntryCount = this.#profile.functions.get(name)?.entryCount ?? NaN;
    return roundEntryCount(importedEntryCount * (this.#revision.getOrigins(name)?.entryFraction ?? 1));
  }

  annotateFunction(func: Func): void {
    func.detail = { ...this.annotateHeader(func.name, getFunctionHeader(func)), useListOrders: [] } satisfies Header;
    this.#annotateBody(func);
  }

  annotateHeader(name: string, header: Header): Header {
    const attributes = this.#revision.attributes.expandGroups(header.attributes);
    const expectedNames = this.#getProfileAttributes(name, attributes);
    const annotated = withEntryCount(this.#metadata, header, this.getEntryCount(name));
    if (PROFILE_ATTRIBUTES.every((key) => attributes.has(key) === expectedNames.includes(key))) return annotated;
    const newAttributes = new Map([...attributes].filter(([key]) => !PROFILE_ATTRIBUTES.includes(key)));
    for (const key of expectedNames) newAttributes.set(key, key);
    return { ...annotated, attributes: printFunctionAttributes(newAttributes, (members) => members.join(' ')) };
  }

  #annotateBody(func: Func): void {
    func.entryCount = this.getEntryCount(func.name);
    const isChanged = this.#revision.overlay.edits.has(toSymbol(func.name));
    (isChanged ? estimateSiteCounts : copySiteCounts)(this.#metadata, func, this.#profile);
    (isChanged ? copyProbesByOrigin : copyProbes)(this.#metadata, func, this.#profile);
    // Round the weights as an export does.
    writeProfile(this.#metadata, func);
    readProfile(this.#metadata, func);
  }

  #getProfileAttributes(name: string, attributes: AttributeSet): string[] {
    const functionProfile = this.#profile.functions.get(name);
    if (functionProfile)
      return PROFILE_ATTRIBUTES.filter((key) => (key === 'cold' ? functionProfile.isCold : functionProfile.isHot));
    // A function that was outlined as cold under one profile may be hot under another.
    // In an imported function, clang pairs the source's own `cold` with `optsize`.
    const isCold = this.#isAdded(name)
      ? this.getEntryCount(name) <= this.#revision.profileThresholds.cold
      : attributes.has('optsize');
    return PROFILE_ATTRIBUTES.filter((key) => attributes.has(key) && (key !== 'cold' || isCold));
  }

  #isAdded(name: string): boolean {
    return this.#revision.overlay.source.entities.get(toSymbol(name))?.kind !== 'define';
  }

  /** Only a changed function can call an added one. A callee's count is complete before the callee is visited. */
  #getCallCounts(): Map<string, number> {
    if (this.#callCounts) return this.#callCounts;
    const callCounts = (this.#callCounts = new Map<string, number>());
    const revision = this.#revision;
    const changed = revision.listFunctions().filter(({ name }) => revision.overlay.edits.has(toSymbol(name)));
    const funcs = new Map(changed.map(({ name }) => [name, revision.load(name)]));
    const collectAddedCalls = (func: Func): DirectCall[] =>
      collectDirectCalls(func).filter(
        ({ callee }) => callee !== func.name && funcs.has(callee) && this.#isAdded(callee),
      );
    for (const func of sortCallersFirst(funcs, collectAddedCalls)) {
      if (!this.#isCurrent(func.name)) this.#annotateBody(func);
      computeFunctionCounts(this.#metadata, func);
      for (const { callee, call } of collectAddedCalls(func))
        callCounts.set(callee, (callCounts.get(callee) ?? 0) + call.parent.count);
    }
    return callCounts;
  }
}

interface DirectCall {
  callee: string;
  call: Instruction;
}

function collectDirectCalls(func: Func): DirectCall[] {
  return collectSites(func).flatMap((call) => {
    const symbol = getCalleeSymbol(call);
    return symbol === null ? [] : { callee: toFunctionName(symbol), call };
  });
}

function sortCallersFirst(funcs: ReadonlyMap<string, Func>, collectCalls: (func: Func) => DirectCall[]): Set<Func> {
  const getCallees = (func: Func): Func[] => collectCalls(func).flatMap(({ callee }) => funcs.get(callee) ?? []);
  const pendingCallerCounts = new Map<Func, number>();
  for (const callee of [...funcs.values()].flatMap(getCallees))
    pendingCallerCounts.set(callee, (pendingCallerCounts.get(callee) ?? 0) + 1);
  const order = new Set([...funcs.values()].filter((func) => !pendingCallerCounts.has(func)));
  for (const func of order) {
    for (const callee of getCallees(func)) {
      pendingCallerCounts.set(callee, (pendingCallerCounts.get(callee) ?? 0) - 1);
      if (pendingCallerCounts.get(callee) === 0) order.add(callee);
    }
  }
  // Mutually recursive functions are missing from `order`; append them.
  return new Set([...order, ...funcs.values()]);
}
