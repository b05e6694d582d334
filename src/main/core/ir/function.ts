import { Block } from './block.ts';
import type { Dialect } from './dialect.ts';
import type { Argument } from './value.ts';

/** One control-flow graph: an LLVM function, an Ion compilation or an HHVM region. */
export class Func {
  /** Unique in its module. */
  name: string;
  readonly dialect: Dialect;
  parameters: Argument[] = [];
  /** Entry blocks other than the first block, such as the on-stack replacement entry. */
  secondaryEntries: Block[] = [];
  /** Number of calls in the profile, or NaN if unknown. */
  entryCount = NaN;
  /** Whether block counts are time samples rather than execution counts. */
  isSampled = false;
  blockIdLimit = 0;
  /** Format-specific data for the writer. */
  detail: unknown = null;
  /** For the pass manager. In a `WeakMap`, the value would keep the function alive through V8's minor collections. */
  analysisCache: unknown = null;
  #first: Block | null = null;
  #last: Block | null = null;
  #cachedBlocks: Block[] | null = null;

  constructor(name: string, dialect: Dialect) {
    this.name = name;
    this.dialect = dialect;
  }

  /** The blocks in layout order, as a copy that stays valid during edits. The first read after an edit is O(n). */
  get blocks(): readonly Block[] {
    if (!this.#cachedBlocks) {
      this.#cachedBlocks = [];
      for (let block = this.#first; block; block = block.next) this.#cachedBlocks.push(block);
    }
    return this.#cachedBlocks;
  }

  get entry(): Block {
    if (!this.#first) throw new Error(`${this.name} has no blocks`);
    return this.#first;
  }

  get entries(): Block[] {
    return [this.entry, ...this.secondaryEntries];
  }

  /** Inserts a new empty block in front of `before`, or at the end if `before` is null. */
  addBlock(name: string, before: Block | null = null): Block {
    const block = new Block();
    block.name = name;
    return this.insertBlock(block, before);
  }

  /** Inserts `block` in front of `before` or at the end, first unlinking it from its current function. */
  insertBlock(block: Block, before: Block | null = null): Block {
    if (block.func !== this) block.id = this.blockIdLimit++;
    if (block.func) block.func.#unlink(block);
    const previous = before ? before.previous : this.#last;
    block.func = this;
    block.previous = previous;
    block.next = before;
    if (previous) previous.next = block;
    else this.#first = block;
    if (before) before.previous = block;
    else this.#last = block;
    this.#cachedBlocks = null;
    return block;
  }

  /** Removes `block` with its instructions and edges. The caller must replace any external uses of its values. */
  removeBlock(block: Block): void {
    while (block.successors.length > 0) block.successors[block.successors.length - 1].remove();
    while (block.last) block.last.erase();
    while (block.predecessors.length > 0) block.predecessors[0].remove();
    this.#unlink(block);
  }

  #unlink(block: Block): void {
    if (block.previous) block.previous.next = block.next;
    else this.#first = block.next;
    if (block.next) block.next.previous = block.previous;
    else this.#last = block.previous;
    block.func = block.previous = block.next = null;
    this.#cachedBlocks = null;
  }
}
