import type { Block } from './block.ts';
import type { Site } from './origin.ts';
import type { Type } from './type.ts';
import { findIndexes, invalidateOperandIndex, updateOperandIndex } from './operand-index.ts';
import { Local, type Value } from './value.ts';
import type { Opcode } from './opcode.ts';

/** Debug records and resume points are modeled as instructions, but their uses do not affect program results. */
export type Role = 'executable' | 'debug' | 'resume';

/** A phi has the op `phi` in every format, and its operand k corresponds to `block.predecessors[k]`. */
export class Instruction extends Local {
  declare readonly kind: 'instruction';
  declare readonly op: Opcode;
  declare readonly role: Role;
  /** Space-separated opcode flags: `nuw nsw`, `volatile`, `Guard Movable`. */
  declare flags: string;
  /** Trailing metadata attachments, as source text. */
  declare attachments: string;
  /** Format-specific data for the writer. Shared between copies, so it must be replaced, never mutated. */
  declare detail: unknown;
  declare origin: Site | null;
  declare block: Block | null;
  declare previous: Instruction | null;
  declare next: Instruction | null;
  /** Scratch field, usable by one algorithm at a time. */
  declare mark: number;
  /** Changed only by this class's methods, which maintain the use lists. */
  declare readonly operands: readonly Value[];

  /** Takes ownership of `operands`. */
  constructor(op: Opcode, type: Type, operands: Value[], role: Role = 'executable') {
    super(type);
    this.kind = 'instruction';
    this.op = op;
    this.role = role;
    this.flags = this.attachments = '';
    this.detail = this.origin = this.block = this.previous = this.next = null;
    this.mark = 0;
    this.operands = operands;
    for (let i = 0; i < operands.length; i++) addUse(operands[i], this);
  }

  /** The containing block. Throws if the instruction is detached. */
  get parent(): Block {
    if (!this.block) throw new Error(`The ${this.op} instruction has no parent block`);
    return this.block;
  }

  /** Returns the ascending indexes of the operands that are `value`. */
  findOperandIndexes(value: Local): number[] {
    return findIndexes(this.operands, value);
  }

  setOperand(index: number, value: Value): void {
    updateOperandIndex(this.operands, index, value);
    removeUse(this.operands[index], this);
    (this.operands as Value[])[index] = value;
    addUse(value, this);
  }

  addOperand(value: Value): void {
    updateOperandIndex(this.operands, this.operands.length, value);
    (this.operands as Value[]).push(value);
    addUse(value, this);
  }

  removeOperand(index: number): void {
    invalidateOperandIndex(this.operands);
    removeUse((this.operands as Value[]).splice(index, 1)[0], this);
  }

  /** Takes ownership of `operands`. */
  setOperands(operands: Value[]): void {
    invalidateOperandIndex(this.operands);
    for (const operand of this.operands) removeUse(operand, this);
    (this as { operands: unknown }).operands = operands;
    for (const operand of operands) addUse(operand, this);
  }

  hasFlag(flag: string): boolean {
    return this.flags.includes(flag) && this.flags.split(' ').includes(flag);
  }

  /** Unlinks the instruction from its block but retains its operands, so that it can be reinserted. */
  detach(): void {
    const { block, previous, next } = this;
    if (!block) return;
    if (previous) previous.next = next;
    else block.first = next;
    if (next) next.previous = previous;
    else block.last = previous;
    this.block = this.previous = this.next = null;
  }

  /** Detaches the instruction and clears its operands. The caller must update its users and a terminator's edges. */
  erase(): void {
    this.detach();
    this.setOperands([]);
  }

  /** Returns an unnamed, detached copy. */
  copy(operands: Value[] = this.operands.slice()): Instruction {
    const copy = new Instruction(this.op, this.type, operands, this.role);
    copy.flags = this.flags;
    copy.attachments = this.attachments;
    copy.detail = this.detail;
    copy.origin = this.origin;
    return copy;
  }
}

function addUse(value: Value, user: Instruction): void {
  if (value.kind !== 'constant') value.addUse(user);
}

function removeUse(value: Value, user: Instruction): void {
  if (value.kind !== 'constant') value.removeUse(user);
}
