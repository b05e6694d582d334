import type { Instruction } from '../ir/instruction.ts';
import type { Value } from '../ir/value.ts';

/** Rewrites the debug records that use `instruction` in terms of its operands, where possible. */
export type SalvageCallback = (instruction: Instruction) => void;

/** Worklists use negative marks, because other algorithms leave non-negative values in `Instruction.mark`. */
let lastMark = 0;

/** A visit takes time linear in the operand count, so wider instructions are visited once, after their operands. */
const MAX_EAGER_OPERAND_COUNT = 256;

/**
 * A LIFO worklist of instructions, with edit operations that enqueue the affected instructions.
 * Membership is stored in `Instruction.mark`, so no other code may use that field while the worklist is non-empty.
 */
export class Worklist {
  readonly #stack: Instruction[] = [];
  readonly #deferredStack: Instruction[] = [];
  readonly #queuedMark = --lastMark;
  readonly #salvage: SalvageCallback | null;

  /** Without `salvage`, the debug uses of an erased instruction become undefined. */
  constructor(salvage: SalvageCallback | null = null) {
    this.#salvage = salvage;
  }

  add(instruction: Instruction): void {
    if (instruction.mark === this.#queuedMark || instruction.role !== 'executable') return;
    instruction.mark = this.#queuedMark;
    (instruction.operands.length > MAX_EAGER_OPERAND_COUNT ? this.#deferredStack : this.#stack).push(instruction);
  }

  /** Adds `instructions` so that they are visited in array order. */
  addGroup(instructions: readonly Instruction[]): void {
    for (let i = instructions.length - 1; i >= 0; i--) this.add(instructions[i]);
  }

  addUsers(value: Instruction): void {
    this.addGroup(value.users);
  }

  addOperands({ operands }: Instruction): void {
    for (const operand of operands) if (operand.kind === 'instruction') this.add(operand);
  }

  remove(instruction: Instruction): void {
    instruction.mark = 0;
  }

  /** Returns null if the worklist is empty. Skips erased instructions, including those erased by other code. */
  next(): Instruction | null {
    for (;;) {
      const instruction = this.#stack.pop() ?? this.#deferredStack.pop();
      if (!instruction) return null;
      if (instruction.mark !== this.#queuedMark) continue;
      this.remove(instruction);
      if (instruction.block) return instruction;
    }
  }

  insert(instruction: Instruction, before: Instruction): Instruction {
    this.add(before.parent.insert(instruction, before));
    return instruction;
  }

  setOperand(user: Instruction, index: number, value: Value): void {
    const oldOperand = user.operands[index];
    user.setOperand(index, value);
    this.add(user);
    if (oldOperand.kind === 'instruction') this.add(oldOperand);
  }

  /** Replaces all uses of `instruction` with `value`, and erases `instruction`. */
  replace(instruction: Instruction, value: Value): void {
    this.addUsers(instruction);
    instruction.replaceUses(value);
    this.erase(instruction);
  }

  /** Remaining uses are replaced with the format's undefined value. Salvaging adds debug uses to the operands. */
  erase(instruction: Instruction, shouldSalvage = true): void {
    if (shouldSalvage && instruction.useCount > instruction.executableUseCount) this.#salvage?.(instruction);
    const dialect = instruction.parent.func?.dialect;
    if (dialect && instruction.useCount > 0) {
      const placeholder = dialect.makeUndefined(instruction.type);
      if (placeholder.kind === 'instruction') instruction.parent.insert(placeholder, instruction);
      this.addUsers(instruction);
      instruction.replaceUses(placeholder);
    }
    this.addOperands(instruction);
    instruction.erase();
  }
}
