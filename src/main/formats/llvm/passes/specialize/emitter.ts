import { withDebugLocation, makeBinary, makeInstruction, withName } from '../../ir/build.ts';
import { makeIntConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType, VOID, type Type } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { deriveName } from '../../../../core/transform/blocks.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

/** Inserts instructions before `insertionPoint`, with the debug location and name prefix of `sourceInstruction`. */
export class Emitter {
  readonly #insertionPoint: Instruction;
  readonly #sourceInstruction: Instruction;

  constructor(insertionPoint: Instruction, sourceInstruction: Instruction) {
    this.#insertionPoint = insertionPoint;
    this.#sourceInstruction = sourceInstruction;
  }

  add(instruction: Instruction): Instruction {
    if (instruction.type !== VOID) withName(deriveName(this.#sourceInstruction, instruction.op), instruction);
    return this.#insertionPoint.parent.insert(
      withDebugLocation(this.#sourceInstruction, instruction),
      this.#insertionPoint,
    );
  }

  emitBinary(op: Opcode, left: Value, right: Value | number): Value {
    return this.add(makeBinary(op, left, typeof right === 'number' ? makeIntConstant(left.type, right) : right));
  }

  emitCast(op: Opcode, value: Value, type: Type): Value {
    return this.add(makeInstruction(op, type, [value]));
  }

  /** Emits `value + offset`, where `value` is a pointer or an integer and `offset` is an i64. */
  emitOffset(value: Value, offset: Value): Value {
    if (value.type.kind === 'pointer')
      return this.add(makeInstruction('getelementptr', value.type, [value, offset], '', getIntType(8)));
    return this.emitBinary(
      'add',
      value,
      value.type === offset.type ? offset : this.emitCast('trunc', offset, value.type),
    );
  }

  /** Emits `-value` if `sign` is all ones, or `value` if `sign` is zero. */
  emitConditionalNegation(value: Value, sign: Value): Value {
    return this.emitBinary('sub', this.emitBinary('xor', value, sign), sign);
  }
}
