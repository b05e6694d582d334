import type { SourceLocation } from '../../../shared/remark.ts';
import { InputError } from '../../core/errors.ts';
import type { Dialect } from '../../core/ir/dialect.ts';
import type { Func } from '../../core/ir/function.ts';
import type { Instruction } from '../../core/ir/instruction.ts';
import type { Change, FunctionInfo, Module, SourceFrame } from '../../core/ir/module.ts';
import type { FunctionOrigins } from '../../core/ir/origin.ts';
import type { Translation } from '../../core/ir/translation.ts';
import { assertValid, verifyFunction } from '../../core/ir/verifier.ts';
import type { Profile } from '../../core/profile/profile.ts';
import { AttributeTable } from './ir/attributes.ts';
import { collectBailoutChains, markBailoutEdges, hasBailoutMetadata } from './ir/bailouts.ts';
import { findAddressTakenLabels } from './ir/block-addresses.ts';
import { DataLayout } from './ir/data-layout.ts';
import { getFunctionHeader, type Header } from './ir/details.ts';
import { createLlvmDialect } from './ir/dialect.ts';
import { markRetranslationEdges, hasGuardMetadata, renumberGuards, collectGuardTranslations } from './ir/guards.ts';
import { readSourceFrames } from './ir/locations.ts';
import { MetadataTable } from './ir/metadata.ts';
import { toFunctionName, toSymbol } from './ir/names.ts';
import type { Overlay } from './ir/overlay.ts';
import { ProfileAnnotator } from './profile/annotator.ts';
import { collectOrigins, restoreOrigins } from './profile/origins.ts';
import { createProfileSupport } from './profile/profile-support.ts';
import { withSummary } from './profile/summary.ts';
import {
  computeFunctionCounts,
  getEntryCount,
  computeBlockCountUpperBound,
  readProfile,
  writeProfile,
} from './profile/weights.ts';
import { VERIFY_HINT } from './reader/cursor.ts';
import { readFunction } from './reader/function.ts';
import { computeProfileThresholds, type ProfileThresholds } from './profile/thresholds.ts';
import { SymbolTable } from './ir/symbols.ts';
import { TypeTable } from './ir/types.ts';
import { printFunction } from './writer/function.ts';
import { writeModule } from './writer/module.ts';

const verifiedSpans = new WeakSet<object>();

export class LlvmModule implements Module {
  readonly format = 'llvm';
  readonly overlay: Overlay;
  readonly types: TypeTable;
  readonly metadata: MetadataTable;
  readonly attributes: AttributeTable;
  readonly symbols: SymbolTable;
  readonly dialect: Dialect;
  readonly profiles = createProfileSupport(this);
  /** By name, for the functions that were saved in this or an earlier revision. */
  #origins = new Map<string, FunctionOrigins>();
  /** Null if the module has the counts of its text. */
  #annotator: ProfileAnnotator | null = null;
  #infos: Map<string, FunctionInfo> | null = null;
  #infoList: FunctionInfo[] | null = null;
  /** Each pass of a batch requests the bound of the same function in turn. */
  #lastUpperBound: { info: FunctionInfo; count: number } | null = null;
  #layout: DataLayout | null = null;
  #profileThresholds: ProfileThresholds | null = null;

  constructor(overlay: Overlay, types = new TypeTable(overlay)) {
    this.overlay = overlay;
    this.types = types;
    this.metadata = new MetadataTable(overlay);
    this.attributes = new AttributeTable(overlay);
    this.symbols = new SymbolTable(overlay, types, (signature) => {
      const name = toFunctionName(signature.symbol);
      const annotator = signature.isDefinition ? this.#getAnnotator(name) : null;
      return annotator ? { ...signature, header: annotator.annotateHeader(name, signature.header) } : signature;
    });
    this.dialect = createLlvmDialect(this);
  }

  get fileName(): string {
    return this.overlay.source.fileName;
  }

  get layout(): DataLayout {
    return (this.#layout ??= new DataLayout(this.overlay.get('target datalayout')?.split('"')[1] ?? ''));
  }

  get hasRelativeCounts(): boolean {
    return this.profileThresholds.isSampled;
  }

  get profileThresholds(): ProfileThresholds {
    return (this.#profileThresholds ??= computeProfileThresholds(this.metadata, this.listFunctions()));
  }

  listFunctions(): readonly FunctionInfo[] {
    return (this.#infoList ??= [...this.#getFunctionsByName().values()]);
  }

  /** Bounds the execution count of every block of the function without parsing it. May return Infinity. */
  getBlockCountUpperBound(info: FunctionInfo): number {
    if (info.entryCount === 0) return 0;
    if (!this.profileThresholds.areWeightsCounts) return Infinity;
    if (this.#lastUpperBound?.info !== info) {
      const count = computeBlockCountUpperBound(this.metadata, this.getAnnotatedText(info.name), info.entryCount);
      this.#lastUpperBound = { info, count };
    }
    return this.#lastUpperBound.count;
  }

  /** Returns the text of the function `name` as it is exported. Unlike `overlay.get`, it has the active counts. */
  getAnnotatedText(name: string): string {
    try {
      if (this.getFunctionInfo(name) && this.#getAnnotator(name)) return printFunction(this.load(name));
    } catch (error) {
      // An unparsable function is passed through unchanged. Its error is reported when it is opened.
      if (!(error instanceof InputError)) throw error;
    }
    return this.overlay.get(toSymbol(name)) ?? '';
  }

  getOrigins(name: string): FunctionOrigins | undefined {
    return this.#origins.get(name);
  }

  /** Returns null unless the module defines the function `name`. */
  getFunctionInfo(name: string): FunctionInfo | null {
    return this.#getFunctionsByName().get(name) ?? null;
  }

  isUnchanged(name: string): boolean {
    return !this.overlay.isChanged(toSymbol(name));
  }

  load(name: string): Func {
    const symbol = toSymbol(name);
    const cursor = this.overlay.openCursor(symbol);
    if (!cursor) throw new Error(`${symbol} is not in the module`);
    const func = readFunction(name, cursor, this.types, this.dialect);
    this.#verifyImported(symbol, func);
    readProfile(this.metadata, func);
    markRetranslationEdges(this.metadata, func);
    markBailoutEdges(func);
    restoreOrigins(func, this.#origins.get(name));
    this.#getAnnotator(name)?.annotateFunction(func);
    const addressTakenBlockLabels = findAddressTakenLabels(this.overlay.source).get(symbol);
    if (addressTakenBlockLabels)
      for (const block of func.blocks) block.addressTaken = addressTakenBlockLabels.has(block.label);
    return func;
  }

  save(func: Func): void {
    const symbol = toSymbol(func.name);
    assertValid(func);
    func.detail = { ...getFunctionHeader(func), useListOrders: [] } satisfies Header;
    const previousEntryCount = this.getFunctionInfo(func.name)?.entryCount ?? NaN;
    this.#origins.set(func.name, collectOrigins(func, this.#origins.get(func.name), previousEntryCount));
    renumberGuards(this.metadata, func);
    writeProfile(this.metadata, func);
    this.symbols.set(symbol, printFunction(func));
    const entryCount = getEntryCount(this.metadata, getFunctionHeader(func));
    this.#getFunctionsByName().set(func.name, { name: func.name, entryCount, blockCount: func.blocks.length });
    this.#infoList = null;
  }

  /** Removes the function `name`, which must have no remaining references. */
  removeFunction(name: string): void {
    this.symbols.set(toSymbol(name), null);
    this.#getFunctionsByName().delete(name);
    this.#origins.delete(name);
    this.#infoList = null;
  }

  /** Returns `baseName`, or `baseName.N` if a global already has that name. */
  makeUniqueName(baseName: string): string {
    let name = baseName;
    for (let suffix = 1; this.overlay.has(toSymbol(name)); suffix++) name = `${baseName}.${suffix}`;
    return name;
  }

  computeCounts(func: Func): void {
    computeFunctionCounts(this.metadata, func);
    if (this.profileThresholds.areCountsEstimates) for (const block of func.blocks) block.estimated = true;
  }

  printFunction(func: Func): string {
    return Buffer.from(printFunction(func), 'latin1').toString();
  }

  getTranslations(func: Func): Translation[] {
    return collectGuardTranslations(this.metadata, func).concat(collectBailoutChains(this.metadata, func));
  }

  mayHaveTranslations(name: string): boolean {
    const text = this.overlay.get(toSymbol(name)) ?? '';
    return hasGuardMetadata(text) || hasBailoutMetadata(text);
  }

  getSourceLocations(instruction: Instruction): SourceLocation[] {
    return this.getSourceFrames(instruction).map(({ location }) => location);
  }

  getSourceFrames(instruction: Instruction): SourceFrame[] {
    return readSourceFrames(this.metadata, instruction);
  }

  fork(changes: readonly Change[] = []): LlvmModule {
    const fork = this.#withOverlay(this.overlay.fork(changes));
    for (const { key, origins } of changes) {
      if (key[0] === '@') fork.#updateFunctionInfo(key, fork.#getFunctionsByName());
      if (origins) fork.#origins.set(toFunctionName(key), origins);
    }
    return fork;
  }

  /** See `ProfileSupport.withProfile`. */
  withProfile(profile: Profile, isCurrent: (name: string) => boolean): LlvmModule {
    const revision = this.#withOverlay(withSummary(this.overlay, profile.summary));
    const result = revision.fork();
    const annotator = (result.#annotator = new ProfileAnnotator(revision, profile, isCurrent));
    for (const info of revision.listFunctions()) {
      result.#getFunctionsByName().set(info.name, {
        name: info.name,
        get entryCount() {
          return isCurrent(info.name) ? info.entryCount : annotator.getEntryCount(info.name);
        },
        get blockCount() {
          return info.blockCount;
        },
      });
    }
    return result;
  }

  getChanges(): Change[] {
    return this.overlay.getChanges().map(({ key, text }) => {
      const isFunction = key[0] === '@' && (text?.startsWith('define') ?? true);
      if (!isFunction) return { key, text };
      const name = toFunctionName(key);
      return { key, text, function: name, origins: this.#origins.get(name) };
    });
  }

  write({ reprint = false } = {}): Iterable<Uint8Array> {
    const reprintedFunctions = (reprint ? this.listFunctions() : []).map(
      ({ name }) => [toSymbol(name), printFunction(this.load(name))] as const,
    );
    const annotated = (this.#annotator ? this.listFunctions() : []).flatMap(({ name }) =>
      this.#getAnnotator(name) ? { key: toSymbol(name), text: this.getAnnotatedText(name) } : [],
    );
    return writeModule(this.overlay.fork(annotated), new Map(reprintedFunctions));
  }

  #withOverlay(overlay: Overlay): LlvmModule {
    const module = new LlvmModule(overlay, this.types);
    module.#origins = new Map(this.#origins);
    module.#annotator = this.#annotator;
    module.#infos = new Map(this.#getFunctionsByName());
    return module;
  }

  /** Returns null if the text of the function `name` already has the active counts. */
  #getAnnotator(name: string): ProfileAnnotator | null {
    return this.#annotator?.isStale(this.overlay, name) ? this.#annotator : null;
  }

  /** Verifies an imported function once, since passes assume valid IR. `save` verifies edited functions. */
  #verifyImported(symbol: string, func: Func): void {
    const span = this.overlay.getSpan(symbol);
    if (!span || verifiedSpans.has(span) || this.overlay.edits.has(symbol)) return;
    const [error] = verifyFunction(func);
    if (!error) return void verifiedSpans.add(span);
    const line = this.overlay.source.getLineNumber(span.start);
    throw new InputError({ file: this.fileName, line, cause: `in ${func.name}, ${error}`, hint: VERIFY_HINT });
  }

  #getFunctionsByName(): Map<string, FunctionInfo> {
    if (!this.#infos) {
      this.#infos = new Map();
      for (const symbol of this.symbols.listSymbols()) this.#updateFunctionInfo(symbol, this.#infos);
    }
    return this.#infos;
  }

  #updateFunctionInfo(symbol: string, infos: Map<string, FunctionInfo>): void {
    const name = toFunctionName(symbol);
    const definition = this.overlay.splitDefinition(symbol);
    if (!definition) return void infos.delete(name);
    const attachments = /!prof\s+(!\d+|!\{.*?\})/.exec(definition.header)?.[1];
    const entryCount = attachments ? getEntryCount(this.metadata, { attachments: `, !prof ${attachments}` }) : NaN;
    const { readBody } = definition;
    let blockCount = 0;
    infos.set(name, {
      name,
      entryCount,
      get blockCount() {
        return (blockCount ||= countBlocks(readBody()));
      },
    });
  }
}

/** Counts the labels in `body`. Only the entry block's label may be implicit. */
export function countBlocks(body: string): number {
  const labelCount = body.match(/^[ \t]*(?:[-\w$.]+|"[^"\n]*"):(?=\s*[;\n/]|\s+(?:%|[a-z]+\s))/gm)?.length ?? 0;
  return labelCount + (/^(?:\s|;.*\n)*(?:[-\w$.]+|"[^"]*"):/.test(body) ? 0 : 1);
}
