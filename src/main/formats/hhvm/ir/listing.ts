/** The plain-data form of an HHVM graph. Steps store it in the workspace as JSON, so its keys must not change. */

/**
 * - `region`: blocks, arcs and chains, entered at the first block.
 * - `cfg`: a TransCFG, all the profiling translations of one function.
 * - `catalog`: the translations of one function that were dumped without arcs. Every chain head is an entry.
 */
export type ListingKind = 'region' | 'cfg' | 'catalog';

/** Region text ends in a dot graph or, before late 2015, in an arc list. HHVM 3.6 also prints guards as `predict`. */
export type RegionStyle = 'dot' | 'arcs' | 'predict';

export interface Guard {
  location: string;
  type: string;
  /** Without the `DataType` prefix. Empty if the dump has no category. */
  category: string;
}

export interface Postcondition {
  /** Empty in HHVM 3.6, which lists known types instead of changes. */
  kind: 'changed' | 'refined' | '';
  location: string;
  type: string;
}

/** A block without its edges. Immutable, because graphs and listings share it. */
export interface BlockDetail {
  readonly id: number;
  readonly key: string;
  /** The rest of the `Block` line, from `length` on. */
  readonly shape: string;
  /** ID of the translation that owns the block's counter. Negative if there is no counter. */
  readonly profileId: number;
  /** `predict` lines that are not guards. */
  readonly hints: readonly string[];
  /** Null if the dump omits the guards. */
  readonly guards: readonly Guard[] | null;
  /** Instructions and interleaved `predict` lines. Null if the dump omits the bytecode. */
  readonly code: readonly string[] | null;
  readonly postconditions: readonly Postcondition[];
  /** The bytecode offset range, such as `[4-12)`, of a block that was dumped without code. */
  readonly span: string;
  readonly weight: number | null;
  readonly merged: readonly number[];
  readonly sideExits: boolean;
  /** Targets of the TransCFG arcs whose weights HHVM estimated. */
  readonly guessed: readonly number[];
}

export interface Arc {
  to: number;
  weight: number | null;
}

export interface ListedBlock {
  detail: BlockDetail;
  arcs: Arc[];
  next: number | null;
}

export interface ListingDetail {
  readonly kind: ListingKind;
  /** Empty for top-level code. */
  readonly function: string;
  readonly style: RegionStyle;
  /** The pipeline stage at which a trace log printed the region, or empty. */
  readonly stage: string;
  /** The translation that this listing annotates, such as `6 (Optimize)`, or empty. */
  readonly translation: string;
  /** Sort key among the listings of a module. */
  readonly position: number;
  /** If true, no block may have two successors with the same source key. */
  readonly chained: boolean;
}

export interface Listing {
  detail: ListingDetail;
  blocks: ListedBlock[];
}

const EMPTY_ARRAY: readonly never[] = [];

/** Creates a `BlockDetail` from `fields`, with defaults for the missing ones. */
export function makeBlockDetail(id: number, key: string, fields: Partial<BlockDetail>): BlockDetail {
  return {
    id,
    key,
    shape: fields.shape ?? `length 1 initSpOff 0 profTransID ${id}`,
    profileId: fields.profileId ?? id,
    hints: fields.hints ?? EMPTY_ARRAY,
    guards: fields.guards ?? null,
    code: fields.code ?? null,
    postconditions: fields.postconditions ?? EMPTY_ARRAY,
    span: fields.span ?? '',
    weight: fields.weight ?? null,
    merged: EMPTY_ARRAY,
    sideExits: false,
    guessed: EMPTY_ARRAY,
  };
}

export function makeListing(kind: ListingKind, functionName: string, blocks: ListedBlock[]): Listing {
  const chained = blocks.some((block) => block.next !== null);
  return {
    detail: { kind, function: functionName, style: 'dot', stage: '', translation: '', position: 0, chained },
    blocks,
  };
}

/** Returns the execution count, or NaN. Ignores the weight of 0 or 1 that HHVM prints for a block without a counter. */
export function getExecutionCount(detail: BlockDetail): number {
  return detail.profileId < 0 ? NaN : (detail.weight ?? NaN);
}

/** Region text requires code in every block, so this pseudo-instruction replaces missing bytecode. */
export function formatPlaceholderCode({ guards, span }: BlockDetail): string {
  return `NotDumped ${guards ? '' : 'guards and '}bytecode ${span}`.trimEnd();
}

export const PLACEHOLDER_CODE_PATTERN = /^\d+\s+NotDumped (guards and )?bytecode ?(.*)$/;
