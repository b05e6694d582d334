import type { Listing } from './listing.ts';
import { getOffsetWithFlags } from './source-key.ts';

const SUFFIXES = { cfg: ' (TransCFG)', catalog: ' (translations)' };

/** Assigns unique names. A function's first graph gets the function name; later ones add an offset or kind suffix. */
export class NameAllocator {
  readonly #usedNames: Set<string>;
  readonly #duplicateCounts = new Map<string, number>();

  constructor(usedNames: Iterable<string> = []) {
    this.#usedNames = new Set(usedNames);
  }

  release(name: string): void {
    this.#usedNames.delete(name);
  }

  allocate({ detail, blocks }: Listing): string {
    const functionName = detail.function || '(top level)';
    const suffix = detail.kind === 'region' ? `@${getOffsetWithFlags(blocks[0].detail.key)}` : SUFFIXES[detail.kind];
    const baseName = this.#usedNames.has(functionName) ? functionName + suffix : functionName;
    let name = baseName;
    while (this.#usedNames.has(name)) {
      const duplicateCount = (this.#duplicateCounts.get(baseName) ?? 1) + 1;
      this.#duplicateCounts.set(baseName, duplicateCount);
      name = `${baseName}#${duplicateCount}`;
    }
    this.#usedNames.add(name);
    return name;
  }
}
