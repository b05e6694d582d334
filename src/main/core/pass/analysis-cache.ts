import { buildDominatorTree, type DominatorTree } from '../analysis/dominators.ts';
import { LoopForest } from '../analysis/loops.ts';
import { computeReversePostorder } from '../analysis/order.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';

/** The analyses of one function, each computed on first use. */
export class AnalysisCache {
  readonly #module: Module;
  readonly #func: Func;
  #results: { reversePostorder?: Block[]; dominatorTree?: DominatorTree; loops?: LoopForest; hasCounts?: true } = {};

  constructor(module: Module, func: Func) {
    this.#module = module;
    this.#func = func;
  }

  get reversePostorder(): readonly Block[] {
    return (this.#results.reversePostorder ??= computeReversePostorder(this.#func));
  }

  get dominatorTree(): DominatorTree {
    return (this.#results.dominatorTree ??= buildDominatorTree(this.#func));
  }

  get loops(): LoopForest {
    return (this.#results.loops ??= new LoopForest(this.#func, this.dominatorTree));
  }

  /** Sets `count` on every block and edge, unless the counts are up to date. */
  ensureCounts(): void {
    if (!this.#results.hasCounts) this.#module.computeCounts(this.#func);
    this.#results.hasCounts = true;
  }

  /** The pass manager calls this between passes. A pass calls it only to read an analysis after its own edit. */
  invalidate(): void {
    this.#results = {};
  }
}
