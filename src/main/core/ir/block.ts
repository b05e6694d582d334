import type { Edge } from './edge.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import { getLabel, type Named } from './value.ts';

/** A basic block. Phis come first and the terminator last. */
export class Block implements Named {
  name = '';
  number = -1;
  /** The containing function, or null after removal. */
  func: Func | null = null;
  /** Unique in the function and less than `func.blockIdLimit`, so it can index side tables. */
  id = -1;
  predecessors: Edge[] = [];
  successors: Edge[] = [];
  first: Instruction | null = null;
  last: Instruction | null = null;
  previous: Block | null = null;
  next: Block | null = null;
  /** Execution count, or NaN if unknown. Set by `Module.computeCounts`; not updated by edits. */
  count = NaN;
  /** True if `count` depends on heuristic weights, in which case it is no evidence that the block is cold. */
  estimated = false;
  /** True if the block is referenced from outside the CFG. It must not be removed, cloned or renamed. */
  addressTaken = false;
  /** Format-specific data for the writer. */
  detail: unknown = null;

  /** The name or number shown to users. */
  get label(): string {
    return getLabel(this);
  }

  get terminator(): Instruction {
    if (!this.last) throw new Error(`Block ${this.label} is empty`);
    return this.last;
  }

  get firstNonPhi(): Instruction | null {
    let instruction = this.first;
    while (instruction?.op === 'phi') instruction = instruction.next;
    return instruction;
  }

  /** Returns a copy that stays valid during edits. Performance-critical loops use `first` and `next` instead. */
  getInstructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (let instruction = this.first; instruction; instruction = instruction.next) instructions.push(instruction);
    return instructions;
  }

  getPhis(): Instruction[] {
    const phis: Instruction[] = [];
    for (let phi = this.first; phi?.op === 'phi'; phi = phi.next) phis.push(phi);
    return phis;
  }

  /** Inserts or moves `instruction` in front of `before`, or to the end if `before` is null. */
  insert(instruction: Instruction, before: Instruction | null = null): Instruction {
    if (instruction.block) instruction.detach();
    const previous = before ? before.previous : this.last;
    instruction.block = this;
    instruction.previous = previous;
    instruction.next = before;
    if (previous) previous.next = instruction;
    else this.first = instruction;
    if (before) before.previous = instruction;
    else this.last = instruction;
    return instruction;
  }
}
