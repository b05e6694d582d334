import { groupBy } from '../../../../core/group-by.ts';
import { getAttachment } from '../../ir/attachments.ts';
import { makeBinary, makeCompare, makeFreeze, withName } from '../../ir/build.ts';
import { makeIntConstant, TRUE } from '../../ir/constants.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BOOL, type Type } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import {
  collectConstraints,
  intersectMasks,
  intersectRanges,
  type MaskConstraint,
  type WrappedRange,
  type EqualityTest,
} from './constraints.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

type InstructionEmitter = (instruction: Instruction) => Instruction;

/** All constraints on `value`, intersected into as few masks and ranges as possible. */
interface FoldedConstraints {
  value: Value;
  masks: MaskConstraint[];
  ranges: WrappedRange[];
}

/**
 * Emits an i1 value that is true only if all `tests` pass. Each operand is frozen first: the original code may not
 * evaluate it, so it may be poison, which would propagate to the merged result.
 */
export function emitMergedTest(tests: readonly EqualityTest[], emitInstruction: InstructionEmitter): Value {
  const conditions: Value[] = [];
  /** For each type, the OR of all bits that must be zero, so that each type needs only one comparison. */
  const mismatchBitsByType = new Map<Type, Value>();
  for (const { value, masks, ranges } of foldTests(tests)) {
    const { type } = value;
    const frozen = isWellDefined(value) ? value : emitInstruction(withName('frozen', makeFreeze(value)));
    const emitBinaryOp = (op: Opcode, left: Value, constant: bigint, identity: bigint): Value =>
      constant === identity
        ? left
        : emitInstruction(withName('test', makeBinary(op, left, makeIntConstant(type, constant))));
    for (const { mask, bits } of masks) {
      const maskedValue = emitBinaryOp('and', frozen, mask, BigInt.asUintN(type.size, -1n));
      if (type === BOOL) {
        if (mask !== 0n) conditions.push(emitBinaryOp('xor', maskedValue, bits ^ 1n, 0n));
        continue;
      }
      const mismatchBits = emitBinaryOp('xor', maskedValue, bits, 0n);
      const previousBits = mismatchBitsByType.get(type);
      mismatchBitsByType.set(
        type,
        previousBits ? emitInstruction(withName('test', makeBinary('or', previousBits, mismatchBits))) : mismatchBits,
      );
    }
    for (const { start, length } of ranges) {
      const excludesSingleValue = length === BigInt.asUintN(type.size, -1n);
      const compare = excludesSingleValue
        ? makeCompare('ne', frozen, makeIntConstant(type, start - 1n))
        : makeCompare('ult', emitBinaryOp('sub', frozen, start, 0n), makeIntConstant(type, length));
      conditions.push(emitInstruction(withName('test', compare)));
    }
  }
  for (const [type, mismatchBits] of mismatchBitsByType)
    conditions.push(emitInstruction(withName('test', makeCompare('eq', mismatchBits, makeIntConstant(type, 0)))));
  return conditions.length === 0
    ? TRUE
    : conditions.reduce((conjunction, condition) =>
        emitInstruction(withName('test', makeBinary('and', conjunction, condition))),
      );
}

/** Returns the number of comparisons that remain after folding `tests`. */
export function countComparisons(tests: readonly EqualityTest[]): number {
  return foldTests(tests).reduce((count, { masks, ranges }) => count + masks.length + ranges.length, 0);
}

function foldTests(tests: readonly EqualityTest[]): FoldedConstraints[] {
  const constraintsByValue = groupBy(tests.flatMap(collectConstraints), ({ value }) => value);
  return Array.from(constraintsByValue, ([value, valueConstraints]) => {
    const shouldUseRanges = valueConstraints.every(({ range }) => range) && !valueConstraints.every(({ bits }) => bits);
    const foldedConstraints: FoldedConstraints = { value, masks: [], ranges: [] };
    for (const { bits, range } of valueConstraints) {
      if (bits && !shouldUseRanges) intersectOrAppend(foldedConstraints.masks, bits, intersectMasks);
      else if (range)
        intersectOrAppend(foldedConstraints.ranges, range, (a, b) => intersectRanges(a, b, value.type.size));
    }
    return foldedConstraints;
  });
}

function intersectOrAppend<T>(constraints: T[], newConstraint: T, intersect: (a: T, b: T) => T | null): void {
  for (const [i, existingConstraint] of constraints.entries()) {
    const intersection = intersect(existingConstraint, newConstraint);
    if (intersection) return void (constraints[i] = intersection);
  }
  constraints.push(newConstraint);
}

function isWellDefined(value: Value): boolean {
  if (value.kind === 'argument') return /\bnoundef\b/.test(value.attributes);
  if (value.kind === 'constant') return false;
  return value.op === 'freeze' || (value.op === 'load' && getAttachment(value.attachments, 'noundef') !== null);
}
