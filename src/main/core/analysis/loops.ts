import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { buildDominatorTree, type DominatorTree } from './dominators.ts';

/** A natural loop. Irreducible cycles have no single header and are not represented. */
export interface Loop {
  header: Block;
  parent: Loop | null;
  /** 1 for an outermost loop. */
  depth: number;
  /** The blocks whose innermost loop this is, header first. */
  directBlocks: Block[];
  children: Loop[];
}

export class LoopForest {
  /** Outer loops precede their inner loops. */
  readonly loops: Loop[] = [];
  readonly #innermostLoops: (Loop | undefined)[];
  /** Path compression: maps a loop to a distant ancestor, so that discovery traverses a deep nest only once. */
  readonly #ancestorCache = new Map<Loop, Loop>();

  constructor(func: Func, tree: DominatorTree = buildDominatorTree(func)) {
    this.#innermostLoops = new Array(func.blockIdLimit);
    for (const header of tree.getPreorder().reverse()) {
      const latches = header.predecessors.filter((edge) => tree.dominates(header, edge.from));
      if (latches.length > 0)
        this.#discoverLoop(
          header,
          latches.map((edge) => edge.from),
          tree,
        );
    }
    this.loops.reverse();
    for (const loop of this.loops) loop.depth = (loop.parent?.depth ?? 0) + 1;
  }

  getInnermostLoop(block: Block): Loop | null {
    return this.#innermostLoops[block.id] ?? null;
  }

  contains(loop: Loop, block: Block): boolean {
    let inner = this.getInnermostLoop(block);
    while (inner && inner.depth > loop.depth) inner = inner.parent;
    return inner === loop;
  }

  /** Returns the blocks of `loop` and its inner loops, header first. */
  getLoopBlocks(loop: Loop): Block[] {
    const loopNest = [loop];
    for (const member of loopNest) for (const child of member.children) loopNest.push(child);
    return loopNest.flatMap((member) => member.directBlocks);
  }

  #findOutermostLoop(block: Block): Loop | null {
    const path: Loop[] = [];
    let loop = this.getInnermostLoop(block);
    if (!loop) return null;
    for (; loop.parent; loop = this.#ancestorCache.get(loop) ?? loop.parent) path.push(loop);
    for (const inner of path) this.#ancestorCache.set(inner, loop);
    return loop;
  }

  #discoverLoop(header: Block, worklist: Block[], tree: DominatorTree): void {
    const loop: Loop = { header, parent: null, depth: 0, directBlocks: [header], children: [] };
    this.loops.push(loop);
    this.#innermostLoops[header.id] = loop;
    for (let block = worklist.pop(); block; block = worklist.pop()) {
      const inner = this.#findOutermostLoop(block);
      if (inner === loop || !tree.isReachable(block)) continue;
      if (inner) {
        inner.parent = loop;
        loop.children.push(inner);
      } else {
        this.#innermostLoops[block.id] = loop;
        loop.directBlocks.push(block);
      }
      for (const edge of (inner?.header ?? block).predecessors) worklist.push(edge.from);
    }
  }
}
