import { FALSE, getUnsignedValue, TRUE } from '../../ir/constants.ts';
import { getPredicate } from '../../ir/details.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BOOL } from '../../../../core/ir/type.ts';
import { isSameValue, type Value } from '../../../../core/ir/value.ts';

/** The test `operand == expected`, where `expected` is a constant. */
export interface EqualityTest {
  operand: Value;
  expected: Value;
}

/** The constraint `(value & mask) == bits`. */
export interface MaskConstraint {
  mask: bigint;
  bits: bigint;
}

/** The half-open range [`start`, `start + length`), modulo 2 to the power of the bit width. */
export interface WrappedRange {
  start: bigint;
  length: bigint;
}

/** A constraint on the integer `value`. At least one of `bits` and `range` is set; if both are, they are equivalent. */
export interface Constraint {
  value: Value;
  bits?: MaskConstraint;
  range?: WrappedRange;
}

/** Limits the decomposition of a condition, which is exponential if subexpressions are shared. */
const MAX_CONJUNCTS = 32;

/** Decomposes `test` into conjuncts and converts each to a constraint, looking through `and` and `add` of constants. */
export function collectConstraints(test: EqualityTest): Constraint[] {
  const constraints: Constraint[] = [];
  const worklist = [test];
  for (let conjunct = worklist.pop(), visitedCount = 0; conjunct; conjunct = worklist.pop()) {
    const { operand, expected } = conjunct;
    const expectedValue = getUnsignedValue(expected);
    const subtests =
      operand.kind === 'instruction' && ++visitedCount < MAX_CONJUNCTS
        ? splitConjunction(operand, expectedValue === 1n)
        : null;
    if (subtests) worklist.push(...subtests.reverse());
    else if (!isSameValue(operand, expected)) constraints.push(toConstraint(operand, expectedValue ?? 0n));
  }
  return constraints;
}

function splitConjunction({ op, type, operands }: Instruction, expectedResult: boolean): EqualityTest[] | null {
  if (type !== BOOL) return null;
  const createTest = (operand: Value, value: boolean): EqualityTest => ({ operand, expected: value ? TRUE : FALSE });
  const [first, second, third] = operands;
  if (op === 'xor' && getUnsignedValue(second) === 1n) return [createTest(first, !expectedResult)];
  if (op === (expectedResult ? 'and' : 'or'))
    return [createTest(first, expectedResult), createTest(second, expectedResult)];
  if (op === 'select' && expectedResult && getUnsignedValue(third) === 0n)
    return [createTest(first, true), createTest(second, true)];
  if (op === 'select' && !expectedResult && getUnsignedValue(second) === 1n)
    return [createTest(first, false), createTest(third, false)];
  return null;
}

function toConstraint(operand: Value, expectedValue: bigint): Constraint {
  if (operand.kind === 'instruction' && operand.type === BOOL) {
    const [left, right] = operand.operands;
    if (operand.op === 'trunc') return { value: left, bits: { mask: 1n, bits: expectedValue } };
    const bound = operand.op === 'icmp' ? getUnsignedValue(right) : null;
    const range =
      bound === null ? null : getPredicateRange(getPredicate(operand), bound, left.type.size, expectedValue === 1n);
    if (range) return stripMaskOrOffset(left, range);
  }
  return stripMaskOrOffset(operand, { start: expectedValue, length: 1n });
}

function stripMaskOrOffset(value: Value, range: WrappedRange): Constraint {
  const width = value.type.size;
  const bits = toMaskConstraint(range, width);
  const constant =
    value.kind === 'instruction' && value.operands.length === 2 ? getUnsignedValue(value.operands[1]) : null;
  if (value.kind !== 'instruction' || constant === null) return { value, bits, range };
  const [baseValue] = value.operands;
  if (value.op === 'add') {
    const shiftedRange = { ...range, start: BigInt.asUintN(width, range.start - constant) };
    return { value: baseValue, bits: toMaskConstraint(shiftedRange, width), range: shiftedRange };
  }
  if (value.op !== 'and') return { value, bits, range };
  if (bits && (bits.bits & ~constant) === 0n)
    return { value: baseValue, bits: { ...bits, mask: bits.mask & constant } };
  // A single-bit mask has two possible results, so excluding one of them determines the bit.
  const excludedValue = range.length === (1n << BigInt(width)) - 1n ? BigInt.asUintN(width, range.start - 1n) : null;
  const isSingleBitTest = isPowerOfTwo(constant) && (excludedValue === 0n || excludedValue === constant);
  return isSingleBitTest
    ? { value: baseValue, bits: { mask: constant, bits: constant ^ excludedValue } }
    : { value, bits, range };
}

/** Returns the range of `x` for which `icmp predicate x, bound` equals `expectedResult`, or null if empty or full. */
function getPredicateRange(
  predicate: string,
  bound: bigint,
  width: number,
  expectedResult: boolean,
): WrappedRange | null {
  const valueCount = 1n << BigInt(width);
  const minValue = predicate[0] === 's' ? valueCount >> 1n : 0n;
  const countBelowBound = BigInt.asUintN(width, bound - minValue);
  const relation = predicate.slice(-2);
  const range =
    relation === 'eq' || relation === 'ne'
      ? { start: bound, length: 1n }
      : { start: minValue, length: relation === 'lt' || relation === 'ge' ? countBelowBound : countBelowBound + 1n };
  if (range.length === 0n || range.length === valueCount) return null;
  const isComplement = ['ne', 'ge', 'gt'].includes(relation) === expectedResult;
  return isComplement
    ? { start: BigInt.asUintN(width, range.start + range.length), length: valueCount - range.length }
    : range;
}

function toMaskConstraint({ start, length }: WrappedRange, width: number): MaskConstraint | undefined {
  if (!isPowerOfTwo(length) || start % length !== 0n) return undefined;
  return { mask: BigInt.asUintN(width, -length), bits: start };
}

/** Returns null if `a` and `b` require different values for the same bit. */
export function intersectMasks(a: MaskConstraint, b: MaskConstraint): MaskConstraint | null {
  return ((a.bits ^ b.bits) & a.mask & b.mask) === 0n ? { mask: a.mask | b.mask, bits: a.bits | b.bits } : null;
}

/** Returns null if the intersection of `a` and `b` is empty or consists of two disjoint ranges. */
export function intersectRanges(a: WrappedRange, b: WrappedRange, width: number): WrappedRange | null {
  const getOverlap = (outer: WrappedRange, inner: WrappedRange): WrappedRange | null => {
    const remainingLength = outer.length - BigInt.asUintN(width, inner.start - outer.start);
    return remainingLength > 0n
      ? { start: inner.start, length: remainingLength < inner.length ? remainingLength : inner.length }
      : null;
  };
  const [overlapFromB, overlapFromA] = [getOverlap(a, b), getOverlap(b, a)];
  return overlapFromB && overlapFromA && a.start !== b.start ? null : (overlapFromB ?? overlapFromA);
}

function isPowerOfTwo(number: bigint): boolean {
  return number > 0n && (number & (number - 1n)) === 0n;
}
