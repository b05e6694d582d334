import { isNonNullSymbol } from '../../analysis/symbol-addresses.ts';
import { getAttachment } from '../../ir/attachments.ts';
import { getUnsignedValue, makePoison } from '../../ir/constants.ts';
import { getCallSite, getFunctionHeader, isCall, getPredicate } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BOOL, POINTER } from '../../../../core/ir/type.ts';
import { isSameValue, type Value } from '../../../../core/ir/value.ts';
import { ABOVE, EQUAL, getOrdering, ORDERINGS, evaluatePredicate } from './orderings.ts';
import { toBoolConstant, isPoison, isConstantText } from './patterns.ts';

export function foldCompare(compare: Instruction, [left, right]: readonly Value[], module: LlvmModule): Value | null {
  if (compare.type !== BOOL) return null;
  if (isPoison(left) || isPoison(right)) return makePoison(BOOL);
  const expected = ORDERINGS[getPredicate(compare)];
  if (isSameValue(left, right)) return toBoolConstant((expected & EQUAL) !== 0);
  if (right.kind !== 'constant') return null;
  if (right.type === POINTER) {
    const truthValue =
      isConstantText(right, 'null') && isKnownNonNull(module, left) ? evaluatePredicate(expected, ABOVE) : null;
    return truthValue === null ? null : toBoolConstant(truthValue);
  }
  const constantSelect = matchConstantSelect(left);
  const b = constantSelect || left.kind === 'constant' ? getUnsignedValue(right) : null;
  if (b === null) return null;
  const isTrueFor = (a: bigint): boolean => (expected & getOrdering(right.type.size, a, b)) !== 0;
  const a = getUnsignedValue(left);
  if (a !== null) return toBoolConstant(isTrueFor(a));
  return constantSelect && isTrueFor(constantSelect.ifTrue) && !isTrueFor(constantSelect.ifFalse)
    ? constantSelect.condition
    : null;
}

/** Matches an integer that is equivalent to a `select` between two constants. */
function matchConstantSelect(value: Value): { condition: Value; ifTrue: bigint; ifFalse: bigint } | null {
  if (value.type === BOOL) return { condition: value, ifTrue: 1n, ifFalse: 0n };
  if (value.kind !== 'instruction' || value.operands[0]?.type !== BOOL) return null;
  const [condition, first, second] = value.operands;
  if (value.op === 'zext') return { condition, ifTrue: 1n, ifFalse: 0n };
  const [ifTrue, ifFalse] = value.op === 'select' ? [getUnsignedValue(first), getUnsignedValue(second)] : [null, null];
  return ifTrue === null || ifFalse === null ? null : { condition, ifTrue, ifFalse };
}

function isKnownNonNull(module: LlvmModule, pointer: Value): boolean {
  if (pointer.kind === 'argument') return /\bnonnull\b/.test(pointer.attributes);
  if (pointer.kind === 'constant') return isNonNullSymbol(module, pointer.text);
  if (pointer.op === 'load') return getAttachment(pointer.attachments, 'nonnull') !== null;
  if (isCall(pointer)) return /\bnonnull\b/.test(getCallSite(pointer).returnAttributes);
  const func = pointer.op === 'alloca' ? pointer.block?.func : null;
  return !!func && !module.attributes.expandGroups(getFunctionHeader(func).attributes).has('null_pointer_is_valid');
}
