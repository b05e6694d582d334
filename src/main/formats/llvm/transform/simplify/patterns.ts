import { FALSE, TRUE } from '../../ir/constants.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BOOL } from '../../../../core/ir/type.ts';
import type { Constant, Value } from '../../../../core/ir/value.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

export const toBoolConstant = (truthValue: boolean): Constant => (truthValue ? TRUE : FALSE);

export function isConstantText(value: Value, text: string): boolean {
  return value.kind === 'constant' && value.text === text;
}

export const isPoison = (value: Value): boolean => isConstantText(value, 'poison');

export function isUndefined(value: Value): boolean {
  return isPoison(value) || isConstantText(value, 'undef');
}

/** Returns `value` if it is an instruction with opcode `op`, otherwise null. */
export function matchInstruction(value: Value, op: Opcode): Instruction | null {
  return value.kind === 'instruction' && value.op === op ? value : null;
}

/** Returns `c` if `value` is `xor i1 c, true`, otherwise null. */
export function matchNegation(value: Value): Value | null {
  const operands = value.type === BOOL ? matchInstruction(value, 'xor')?.operands : null;
  return operands && isConstantText(operands[1], 'true') ? operands[0] : null;
}
