import type { ListedBlock } from '../ir/listing.ts';
import type { LineReader } from './line-reader.ts';

/** Collects the blocks of a graph during parsing. Throws an error with the line number for an invalid structure. */
export class BlockTable {
  readonly #lines: LineReader;
  readonly #blocksById = new Map<number, ListedBlock>();
  readonly #retranslationTargets = new Set<number>();

  constructor(lines: LineReader) {
    this.#lines = lines;
  }

  get size(): number {
    return this.#blocksById.size;
  }

  add(detail: ListedBlock['detail'], line: number): void {
    if (this.#blocksById.has(detail.id)) throw this.#lines.createError(`block ${detail.id} is listed twice`, line);
    this.#blocksById.set(detail.id, { detail, arcs: [], next: null });
  }

  get(id: string): ListedBlock {
    const block = this.#blocksById.get(Number(id));
    if (!block) throw this.#lines.createError(`block ${id} is not among the blocks listed`);
    return block;
  }

  addArc(from: string, to: string, weight: number | null = null): void {
    this.get(from).arcs.push({ to: this.get(to).detail.id, weight });
  }

  addRetranslationEdge(from: string, to: string): void {
    const [block, { detail }] = [this.get(from), this.get(to)];
    if (block.detail.key !== detail.key) {
      throw this.#lines.createError(`blocks ${from} and ${to} are chained, but have different source keys`);
    }
    if (block.next !== null || this.#retranslationTargets.has(detail.id)) {
      throw this.#lines.createError(`the link from ${from} to ${to} forks a retranslation chain`);
    }
    block.next = detail.id;
    this.#retranslationTargets.add(detail.id);
  }

  /** Returns the blocks, with arcs deduplicated and sorted by target ID. Throws at `line` if a chain is cyclic. */
  finish(line: number): ListedBlock[] {
    const blocks = [...this.#blocksById.values()];
    const cyclicIds = new Set(this.#retranslationTargets);
    for (const block of blocks) {
      block.arcs = block.arcs
        .sort((a, b) => a.to - b.to)
        .filter((arc, i, arcs) => i === 0 || arc.to !== arcs[i - 1].to);
      if (this.#retranslationTargets.has(block.detail.id)) continue;
      for (let id = block.next; id !== null; id = this.#blocksById.get(id)?.next ?? null) cyclicIds.delete(id);
    }
    const [cyclicId] = cyclicIds;
    if (cyclicIds.size > 0)
      throw this.#lines.createError(`the retranslation chain of block ${cyclicId} is a cycle`, line);
    return blocks;
  }
}
