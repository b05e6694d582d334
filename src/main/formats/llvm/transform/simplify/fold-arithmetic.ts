import { makeIntConstant, getUnsignedValue, makePoison } from '../../ir/constants.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { isSameValue, type Value } from '../../../../core/ir/value.ts';
import { makeBitMask, evaluateBinary } from './integers.ts';
import { isPoison, matchInstruction } from './patterns.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

const COMMUTATIVE = new Set<Opcode>(['add', 'mul', 'and', 'or', 'xor']);
const SPECIAL_CONSTANTS = new Set(['0', '1', '-1', 'true', 'false', 'zeroinitializer']);

/** Folds a binary operation on scalar integers. */
export function foldArithmetic({ op, flags, type }: Instruction, operands: readonly Value[]): Value | null {
  if (type.kind !== 'int') return null;
  const shouldSwap = operands[0].kind === 'constant' && COMMUTATIVE.has(op);
  const left = operands[shouldSwap ? 1 : 0];
  const right = operands[shouldSwap ? 0 : 1];
  if (isPoison(left) || isPoison(right)) return makePoison(type);
  if (left.kind !== 'constant' && right.kind === 'constant' && isTriviallyUnfoldable(op, left, right.text)) return null;
  const a = getUnsignedValue(left);
  const b = getUnsignedValue(right);
  if (a !== null && b !== null) {
    const result = evaluateBinary(op, flags, type.size, a, b);
    return result === 'poison' ? makePoison(type) : makeIntConstant(type, result);
  }
  if (a === 0n && op !== 'sub' && !COMMUTATIVE.has(op)) return left;
  if (b !== null) return foldConstantOperand(op, left, right, b);
  if (isSameValue(left, right)) return foldIdenticalOperands(op, left);
  return foldRepeatedOperand(op, left, right) ?? (COMMUTATIVE.has(op) ? foldRepeatedOperand(op, right, left) : null);
}

/** Fast path: rejects most operations on `constant` from its text, without parsing it as a bigint. */
function isTriviallyUnfoldable(op: Opcode, left: Value, constant: string): boolean {
  if (SPECIAL_CONSTANTS.has(constant) || matchInstruction(left, op)) return false;
  return !op.includes('sh') || (constant[0] !== '-' && Number(constant) < left.type.size);
}

function foldConstantOperand(op: Opcode, left: Value, right: Value, b: bigint): Value | null {
  const { type } = left;
  if (b === 0n) {
    if (op === 'mul' || op === 'and') return right;
    return op.endsWith('div') || op.endsWith('rem') ? makePoison(type) : left;
  }
  if (b === 1n && (op === 'mul' || op.endsWith('div'))) return left;
  if (b === 1n && op.endsWith('rem')) return makeIntConstant(type, 0);
  if (op.includes('sh')) return b >= type.size ? makePoison(type) : null;
  if ((op === 'and' || op === 'or') && b === makeBitMask(type.size)) return op === 'and' ? left : right;
  const inner = matchInstruction(left, op);
  const innerConstant = inner && getUnsignedValue(inner.operands[1]);
  if (!inner || innerConstant === null) return null;
  if (op === 'xor' && innerConstant === b) return inner.operands[0];
  if (op === 'add' && BigInt.asUintN(type.size, innerConstant + b) === 0n) return inner.operands[0];
  return (op === 'and' && (innerConstant & b) === innerConstant) ||
    (op === 'or' && (innerConstant | b) === innerConstant)
    ? left
    : null;
}

function foldIdenticalOperands(op: Opcode, value: Value): Value | null {
  if (op === 'and' || op === 'or') return value;
  if (op === 'sub' || op === 'xor' || op.endsWith('rem')) return makeIntConstant(value.type, 0);
  return op.endsWith('div') ? makeIntConstant(value.type, 1) : null;
}

/** Folds cancellation, idempotence and absorption, such as `(x + y) - y` and `(x | y) & y`. */
function foldRepeatedOperand(op: Opcode, left: Value, right: Value): Value | null {
  if (left.kind !== 'instruction' || left.operands.length !== 2) return null;
  const [x, y] = left.operands;
  if (x !== right && y !== right) return null;
  switch (`${left.op} ${op}`) {
    case 'add sub':
    case 'xor xor':
      return y === right ? x : y;
    case 'sub add':
      return y === right ? x : null;
    case 'and and':
    case 'or or':
      return left;
    case 'and or':
    case 'or and':
      return right;
    default:
      return null;
  }
}
