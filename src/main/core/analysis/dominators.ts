import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';

export function buildDominatorTree(func: Func): DominatorTree {
  return new DominatorTree(func, func.entries, true);
}

/** Blocks with no path to an exit are not in the tree. */
export function buildPostDominatorTree(func: Func): DominatorTree {
  const exits = func.blocks.filter((block) => block.successors.length === 0);
  return new DominatorTree(func, exits, false);
}

/**
 * A dominator tree built with the semi-NCA algorithm; not updated by later edits. Nodes are depth-first numbers.
 * Node 0 is a virtual parent of all roots, and also represents unreachable blocks.
 */
export class DominatorTree {
  readonly #nodeByBlockId: Int32Array;
  readonly #blocks: (Block | null)[] = [null];
  readonly #parent: Int32Array;
  /** A node's subtree occupies `#size` consecutive indices from `#start` in the preorder of the tree. */
  readonly #start: Int32Array;
  readonly #size: Int32Array;

  constructor(func: Func, roots: readonly Block[], isForward: boolean) {
    const limit = func.blockIdLimit + 1;
    const storage = new Int32Array(limit * 4);
    this.#nodeByBlockId = storage.subarray(0, limit);
    this.#parent = storage.subarray(limit, limit * 2);
    this.#start = storage.subarray(limit * 2, limit * 3);
    this.#size = storage.subarray(limit * 3);
    this.#numberDepthFirst(roots, isForward);
    this.#computeImmediateDominators(roots, isForward);
    this.#computeSubtreeRanges();
  }

  isReachable(block: Block): boolean {
    return this.#nodeByBlockId[block.id] > 0;
  }

  /** Whether `a` dominates `b`. Reflexive; false if either block is unreachable. */
  dominates(a: Block, b: Block): boolean {
    const ancestorNode = this.#nodeByBlockId[a.id];
    const descendantNode = this.#nodeByBlockId[b.id];
    if (!ancestorNode || !descendantNode) return false;
    const offset = this.#start[descendantNode] - this.#start[ancestorNode];
    return offset >= 0 && offset < this.#size[ancestorNode];
  }

  getImmediateDominator(block: Block): Block | null {
    return this.#blocks[this.#parent[this.#nodeByBlockId[block.id]]] ?? null;
  }

  /** Returns the reachable blocks, each immediately followed by the blocks that it dominates. */
  getPreorder(): Block[] {
    const order = new Array<Block>(this.#blocks.length - 1);
    this.#blocks.forEach((block, node) => {
      if (block) order[this.#start[node] - 1] = block;
    });
    return order;
  }

  /** Returns the index range of the subtree of `block` in `getPreorder()`. */
  getSubtreeRange(block: Block): { start: number; end: number } {
    const node = this.#nodeByBlockId[block.id];
    return { start: this.#start[node] - 1, end: this.#start[node] - 1 + this.#size[node] };
  }

  #numberDepthFirst(roots: readonly Block[], isForward: boolean): void {
    const stack = roots.toReversed();
    const parents = stack.map(() => 0);
    for (let block = stack.pop(); block; block = stack.pop()) {
      const parentNode = parents.pop() ?? 0;
      if (this.#nodeByBlockId[block.id] > 0) continue;
      const node = this.#blocks.push(block) - 1;
      this.#nodeByBlockId[block.id] = node;
      this.#parent[node] = parentNode;
      const edges = isForward ? block.successors : block.predecessors;
      for (let i = edges.length - 1; i >= 0; i--) {
        stack.push(isForward ? edges[i].to : edges[i].from);
        parents.push(node);
      }
    }
  }

  #computeImmediateDominators(roots: readonly Block[], isForward: boolean): void {
    const nodeCount = this.#blocks.length;
    const parents = this.#parent;
    const ancestor = parents.slice(0, nodeCount);
    // Reuse `#start` and `#size` as scratch arrays; `#computeSubtreeRanges` overwrites them afterwards.
    const semi = this.#start;
    const minSemi = this.#size;
    semi.set(ancestor);
    for (const root of roots) semi[this.#nodeByBlockId[root.id]] = 0;
    const path: number[] = [];
    for (let node = nodeCount - 1; node > 0; node--) {
      const block = this.#blocks[node] as Block;
      for (const edge of isForward ? block.predecessors : block.successors) {
        const source = this.#nodeByBlockId[(isForward ? edge.from : edge.to).id];
        if (source === 0) continue;
        if (source > node) {
          for (let pathNode = source; ancestor[pathNode] > node; pathNode = ancestor[pathNode]) path.push(pathNode);
          for (let pathNode = path.pop(); pathNode !== undefined; pathNode = path.pop()) {
            minSemi[pathNode] = Math.min(minSemi[pathNode], minSemi[ancestor[pathNode]]);
            ancestor[pathNode] = ancestor[ancestor[pathNode]];
          }
        }
        semi[node] = Math.min(semi[node], source > node ? minSemi[source] : source);
      }
      minSemi[node] = semi[node];
    }
    for (let node = 1; node < nodeCount; node++) {
      while (parents[node] > semi[node]) parents[node] = parents[parents[node]];
    }
  }

  #computeSubtreeRanges(): void {
    const nodeCount = this.#blocks.length;
    this.#size.fill(1, 0, nodeCount);
    for (let node = nodeCount - 1; node > 0; node--) this.#size[this.#parent[node]] += this.#size[node];
    const nextChildStart = new Int32Array(nodeCount).fill(1);
    this.#start[0] = 0;
    for (let node = 1; node < nodeCount; node++) {
      this.#start[node] = nextChildStart[this.#parent[node]];
      nextChildStart[this.#parent[node]] += this.#size[node];
      nextChildStart[node] = this.#start[node] + 1;
    }
  }
}
