import { getSignedValue } from '../ir/constants.ts';
import { getPredicate } from '../ir/details.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { isOneOf } from '../../../core/ir/opcode.ts';

/** For each `icmp` predicate, the right operands for which the result depends only on the sign of the left operand. */
const SIGN_TEST_BOUNDS: Record<string, bigint[]> = {
  eq: [0n],
  ne: [0n],
  slt: [0n, 1n],
  sge: [0n, 1n],
  sgt: [0n, -1n],
  sle: [0n, -1n],
};

/**
 * Whether the program observes only whether `result` is negative, zero or positive. The magnitude that `memcmp` and
 * `strcmp` return depends on the C library, so an inline expansion is exact only under this condition.
 */
export function isOnlySignUsed(result: Instruction): boolean {
  return areAllUsesTests(result, isSignTest);
}

/** Whether the program observes only whether `result` is zero. */
export function isOnlyComparedWithZero(result: Instruction): boolean {
  return areAllUsesTests(result, isZeroTest);
}

export function isZeroTest(user: Instruction): boolean {
  return user.op === 'icmp' && /^(eq|ne)$/.test(getPredicate(user)) && getSignedValue(user.operands[1]) === 0n;
}

function areAllUsesTests(result: Instruction, isTest: (user: Instruction) => boolean): boolean {
  const copies = new Set([result]);
  for (const copy of copies) {
    for (const user of copy.users) {
      if (isOneOf(user.op, ['phi', 'select', 'sext', 'freeze'])) copies.add(user);
      else if (user.role !== 'debug' && !isTest(user)) return false;
    }
  }
  return true;
}

function isSignTest(user: Instruction): boolean {
  const constant = user.operands.length === 2 ? getSignedValue(user.operands[1]) : null;
  if (constant === null) return false;
  if (user.op === 'icmp') return SIGN_TEST_BOUNDS[getPredicate(user)]?.includes(constant) ?? false;
  return (user.op === 'lshr' || user.op === 'ashr') && constant === BigInt(user.type.size - 1);
}
