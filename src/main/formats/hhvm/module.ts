import type { SourceLocation } from '../../../shared/remark.ts';
import { InputError, assertDefined } from '../../core/errors.ts';
import type { Func } from '../../core/ir/function.ts';
import type { Change, FunctionInfo, Module } from '../../core/ir/module.ts';
import type { Translation } from '../../core/ir/translation.ts';
import { assertValid, verifyFunction } from '../../core/ir/verifier.ts';
import type { InputFile } from '../format.ts';
import { assignRegionCounts } from './ir/counts.ts';
import { getListingEntryCount, toFunc, toListing } from './ir/graph.ts';
import { getBlockDetail, formatBlockGuards, getListingDetail, getNextTranslation } from './ir/links.ts';
import type { Listing } from './ir/listing.ts';
import type { UnparsedPart } from './reader/scan.ts';
import { printListing } from './writer/print-listing.ts';

/** Each region, TransCFG and catalog is one function. A change maps the function name to its listing as JSON. */
export class HhvmModule implements Module {
  readonly format = 'hhvm';
  readonly #file: InputFile;
  readonly #listings: Map<string, Listing>;
  readonly #unparsedParts: ReadonlyMap<string, UnparsedPart>;
  readonly #editedNames = new Set<string>();
  #isUnmodified = true;
  #functionInfos: FunctionInfo[] | null = null;

  constructor(file: InputFile, listings: Map<string, Listing>, unparsedParts: ReadonlyMap<string, UnparsedPart>) {
    this.#file = file;
    this.#listings = listings;
    this.#unparsedParts = unparsedParts;
  }

  get fileName(): string {
    return this.#file.name;
  }

  /** Returns the parsed graphs as `[name, listing]`, sorted by `position`. */
  getListings(): [string, Listing][] {
    return [...this.#listings].sort(([, a], [, b]) => a.detail.position - b.detail.position);
  }

  listFunctions(): readonly FunctionInfo[] {
    return (this.#functionInfos ??= [
      ...this.getListings().map(([name, listing]) => ({
        name,
        entryCount: getListingEntryCount(listing),
        blockCount: listing.blocks.length,
      })),
      ...[...this.#unparsedParts.keys()].map((name) => ({ name, entryCount: NaN, blockCount: 0 })),
    ]);
  }

  load(name: string): Func {
    const unparsedPart = this.#unparsedParts.get(name);
    if (unparsedPart) throw new InputError(unparsedPart.diagnostic);
    return toFunc(name, assertDefined(this.#listings.get(name), `the graph ${name}`));
  }

  save(func: Func): void {
    assertValid(func);
    this.#editedNames.add(func.name);
    this.#setListing(func.name, toListing(func));
  }

  remove(name: string): void {
    this.#editedNames.add(name);
    this.#setListing(name, null);
  }

  computeCounts(func: Func): void {
    assignRegionCounts(func);
  }

  printFunction(func: Func): string {
    const { stage, translation } = getListingDetail(func);
    const caption = stage || (translation && `Translation ${translation}`);
    return `${caption && `${caption}:\n`}${printListing(toListing(func))}`;
  }

  getTranslations(func: Func): Translation[] {
    return func.blocks.map((block) => ({
      localId: block.label,
      sourceKey: getBlockDetail(block).key,
      guards: formatBlockGuards(block),
      count: block.count,
      next: getNextTranslation(block)?.label ?? null,
      block,
    }));
  }

  getSourceLocations(): SourceLocation[] {
    return [];
  }

  fork(changes: readonly Change[] = []): HhvmModule {
    const fork = new HhvmModule(this.#file, new Map(this.#listings), this.#unparsedParts);
    fork.#isUnmodified = this.#isUnmodified;
    for (const { key, text } of changes) fork.#setListing(key, text === null ? null : (JSON.parse(text) as Listing));
    return fork;
  }

  getChanges(): Change[] {
    return [...this.#editedNames].map((key) => {
      const listing = this.#listings.get(key);
      return { key, function: key, text: listing ? JSON.stringify(listing) : null };
    });
  }

  /** Returns the imported bytes if unmodified. Otherwise prints only the graphs, without log text or records. */
  write({ reprint = false } = {}): Uint8Array[] {
    if (this.#isUnmodified && !reprint) return [this.#file.bytes];
    const parts = this.listFunctions().map(({ name }) => {
      const listing = reprint ? this.#getVerifiedListing(name) : this.#listings.get(name);
      return listing ? Buffer.from(printListing(listing)) : assertDefined(this.#unparsedParts.get(name), name).bytes;
    });
    return parts.flatMap((part, i) => (i === 0 ? [part] : [Buffer.from('\n'), part]));
  }

  #getVerifiedListing(name: string): Listing {
    const func = this.load(name);
    // Skip verification for a `before` stage: the trace prints it before HHVM sorts the blocks.
    const [verifierError] = getListingDetail(func).stage.startsWith('before') ? [] : verifyFunction(func);
    if (!verifierError) return toListing(func);
    const hint = 'Run the chain pass, which sorts the blocks and removes the unreachable ones.';
    throw new InputError({ file: this.fileName, cause: `in ${name}, ${verifierError}`, hint });
  }

  #setListing(name: string, listing: Listing | null): void {
    if (listing) this.#listings.set(name, listing);
    else this.#listings.delete(name);
    this.#isUnmodified = false;
    this.#functionInfos = null;
  }
}
