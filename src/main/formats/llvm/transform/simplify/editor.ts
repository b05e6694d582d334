import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { foldBranch } from '../../../../core/transform/blocks.ts';
import { findUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import { Worklist, type SalvageCallback } from '../../../../core/transform/worklist.ts';

/** The number of edits of each kind. */
export interface SimplifyStats {
  foldedValueCount: number;
  erasedInstructionCount: number;
  simplifiedBranchCount: number;
  removedBlockCount: number;
}

/** A larger unreachable loop is removed by the next `removeUnreachable` call, which scans the whole function. */
const MAX_DEAD_LOOP_BLOCKS = 24;

/** The state of one simplification. Its edit methods add the affected instructions and blocks to the worklists. */
export class Editor {
  readonly module: LlvmModule;
  readonly func: Func;
  readonly worklist: Worklist;
  readonly stats: SimplifyStats = {
    foldedValueCount: 0,
    erasedInstructionCount: 0,
    simplifiedBranchCount: 0,
    removedBlockCount: 0,
  };
  /** Blocks that may have become empty or mergeable. */
  dirtyBlocks = new Set<Block>();
  /** Whether edge counts have been computed during this simplification. */
  hasCounts = false;
  #mayHaveUnreachable = true;

  constructor(module: LlvmModule, func: Func, salvage: SalvageCallback | null) {
    this.module = module;
    this.func = func;
    this.worklist = new Worklist(salvage);
  }

  get editCount(): number {
    const { foldedValueCount, erasedInstructionCount, simplifiedBranchCount, removedBlockCount } = this.stats;
    return foldedValueCount + erasedInstructionCount + simplifiedBranchCount + removedBlockCount;
  }

  replace(instruction: Instruction, value: Value): void {
    this.dirtyBlocks.add(instruction.parent);
    this.worklist.replace(instruction, value);
    this.stats.foldedValueCount++;
  }

  erase(instruction: Instruction): void {
    this.dirtyBlocks.add(instruction.parent);
    this.worklist.erase(instruction);
    this.stats.erasedInstructionCount++;
  }

  /** Enqueues `block`, its phis and its terminator after a change to its edges. */
  markDirty(block: Block): void {
    for (let phi = block.first; phi?.op === 'phi'; phi = phi.next) this.worklist.add(phi);
    if (block.last) this.worklist.add(block.last);
    this.dirtyBlocks.add(block);
  }

  /** Replaces the terminator of `taken.from` with an unconditional branch to `taken.to`. */
  foldToEdge(taken: Edge): void {
    const block = taken.from;
    const removedEdges = block.successors.filter((edge) => edge !== taken);
    this.worklist.addOperands(block.terminator);
    for (const edge of removedEdges) {
      this.#enqueuePhiInputs(edge);
      taken.count += edge.count;
    }
    foldBranch(taken);
    this.stats.simplifiedBranchCount++;
    this.markDirty(block);
    this.removeDeadTargets(removedEdges.map((edge) => edge.to));
  }

  /** The caller must update the terminator and call `removeDeadTargets`. */
  removeEdge(edge: Edge): void {
    this.#enqueuePhiInputs(edge);
    edge.remove();
  }

  /** Removes the blocks in `pending` that a bounded search proves unreachable, and then their dead successors. */
  removeDeadTargets(pending: Block[]): void {
    for (let block = pending.pop(); block; block = pending.pop()) {
      if (!block.func) continue;
      this.markDirty(block);
      const deadBlocks = this.#findDeadAncestors(block);
      if (deadBlocks) this.#removeBlocks(deadBlocks, pending);
      else this.#mayHaveUnreachable = true;
    }
  }

  /** Replaces the instructions after `last` in its block with `unreachable`. */
  truncateAfter(last: Instruction): void {
    const targets: Block[] = [];
    this.#clearBlock(last.parent, last, targets);
    last.parent.insert(this.func.dialect.makeUnreachable());
    this.stats.erasedInstructionCount++;
    this.removeDeadTargets(targets);
  }

  /** Returns whether any block was removed. */
  removeUnreachable(): boolean {
    const unreachableBlocks = this.#mayHaveUnreachable ? findUnreachableBlocks(this.func)?.removedBlocks : null;
    this.#mayHaveUnreachable = false;
    if (!unreachableBlocks) return false;
    const targets: Block[] = [];
    this.#removeBlocks(unreachableBlocks, targets);
    for (const block of targets) if (block.func) this.markDirty(block);
    return true;
  }

  /** Returns `block` and its ancestors, or null if they include the entry or exceed `MAX_DEAD_LOOP_BLOCKS`. */
  #findDeadAncestors(block: Block): Set<Block> | null {
    const ancestors = new Set([block]);
    for (const member of ancestors) {
      if (member === this.func.entry || ancestors.size + member.predecessors.length > MAX_DEAD_LOOP_BLOCKS) return null;
      for (const edge of member.predecessors) ancestors.add(edge.from);
    }
    return ancestors;
  }

  #removeBlocks(blocks: ReadonlySet<Block>, targets: Block[]): void {
    for (const block of blocks) this.#clearBlock(block, null, targets);
    for (const block of blocks) {
      if (block.addressTaken) block.insert(this.func.dialect.makeUnreachable());
      else this.func.removeBlock(block);
      this.stats.removedBlockCount++;
    }
  }

  #clearBlock(block: Block, lastRetained: Instruction | null, targets: Block[]): void {
    for (const edge of block.successors.toReversed()) {
      targets.push(edge.to);
      this.removeEdge(edge);
    }
    while (block.last && block.last !== lastRetained) this.worklist.erase(block.last, false);
  }

  #enqueuePhiInputs(edge: Edge): void {
    if (edge.to.first?.op !== 'phi') return;
    const index = edge.predecessorIndex;
    for (const { operands } of edge.to.getPhis()) {
      const input = operands[index];
      if (input.kind === 'instruction') this.worklist.add(input);
    }
  }
}
