import { makeIntConstant, getUnsignedValue, makePoison } from '../../ir/constants.ts';
import { getAggregateIndices, getPredicate } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { POINTER } from '../../../../core/ir/type.ts';
import { Constant, isSameValue, type Value } from '../../../../core/ir/value.ts';
import { getUniqueIncomingValue } from '../../../../core/transform/simplify-cfg.ts';
import { foldArithmetic } from './fold-arithmetic.ts';
import { foldCompare } from './fold-compare.ts';
import { foldLoad, getAggregateElement } from './fold-load.ts';
import { evaluateCast } from './integers.ts';
import { isPoison, isConstantText, isUndefined, matchInstruction } from './patterns.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

type FoldRule = (instruction: Instruction, operands: readonly Value[], module: LlvmModule) => Value | null;

/** Limits the traversal of instruction chains, which may be cyclic in unreachable code. */
const MAX_CHAIN_LENGTH = 16;

const INTEGER_OPS: Opcode[] = [
  'add',
  'sub',
  'mul',
  'udiv',
  'sdiv',
  'urem',
  'srem',
  'shl',
  'lshr',
  'ashr',
  'and',
  'or',
  'xor',
];

const FOLD_RULES = new Map<Opcode, FoldRule>([
  ...INTEGER_OPS.map((op): [Opcode, FoldRule] => [op, foldArithmetic]),
  ...(['trunc', 'zext', 'sext'] as const).map((op): [Opcode, FoldRule] => [op, foldIntegerCast]),
  ['icmp', foldCompare],
  ['load', foldLoad],
  ['phi', foldPhi],
  ['select', foldSelect],
  ['extractvalue', foldExtract],
  ['insertvalue', foldInsert],
  ['getelementptr', foldGetElementPtr],
  ['ptrtoint', foldPointerToInteger],
  [
    'inttoptr',
    ({ type }, [value]) => (type === POINTER && isConstantText(value, '0') ? new Constant(type, 'null') : null),
  ],
  [
    'bitcast',
    ({ type }, [value]) =>
      [value, matchInstruction(value, 'bitcast')?.operands[0]].find((candidate) => candidate?.type === type) ?? null,
  ],
  ['fneg', (_, [value]) => matchInstruction(value, 'fneg')?.operands[0] ?? null],
  ['freeze', foldFreeze],
]);

/**
 * Returns a constant or existing value that can replace `instruction` applied to `operands`, or null.
 * The result is a refinement: it never introduces poison or undef.
 */
export function foldInstruction(
  module: LlvmModule,
  instruction: Instruction,
  operands = instruction.operands,
): Value | null {
  return FOLD_RULES.get(instruction.op)?.(instruction, operands, module) ?? null;
}

function foldPhi(phi: Instruction, inputs: readonly Value[]): Value | null {
  const uniqueInput = getUniqueIncomingValue(phi);
  if (uniqueInput || !inputs.some(isUndefined)) return uniqueInput;
  const definedInputs = inputs.filter((input) => input !== phi && !isUndefined(input));
  if (definedInputs.length === 0) return inputs.find((input) => isConstantText(input, 'undef')) ?? makePoison(phi.type);
  // Accept only an integer literal: an instruction may not dominate `phi`, and any other value may be poison.
  return getUnsignedValue(definedInputs[0]) !== null &&
    definedInputs.every((input) => isSameValue(input, definedInputs[0]))
    ? definedInputs[0]
    : null;
}

function foldSelect({ type }: Instruction, [condition, ifTrue, ifFalse]: readonly Value[]): Value | null {
  const constant = getUnsignedValue(condition);
  if (constant !== null) return constant ? ifTrue : ifFalse;
  if (isSameValue(ifTrue, ifFalse) || isPoison(ifFalse) || isUndefined(condition)) return ifTrue;
  if (isPoison(ifTrue)) return ifFalse;
  if (
    (ifTrue === condition || isConstantText(ifTrue, 'true')) &&
    (ifFalse === condition || isConstantText(ifFalse, 'false'))
  ) {
    return condition;
  }
  // Integers only: pointers that compare equal may have different provenance.
  const compare = type.kind === 'int' ? matchInstruction(condition, 'icmp') : null;
  if (!compare) return null;
  const [a, b] = compare.operands;
  const isSelectOfCompareOperands =
    (isSameValue(a, ifTrue) && isSameValue(b, ifFalse)) || (isSameValue(a, ifFalse) && isSameValue(b, ifTrue));
  if (!isSelectOfCompareOperands) return null;
  return getPredicate(compare) === 'eq' ? ifFalse : getPredicate(compare) === 'ne' ? ifTrue : null;
}

function foldIntegerCast({ op, flags, type }: Instruction, [value]: readonly Value[]): Value | null {
  if (value.kind === 'constant') {
    const constant = getUnsignedValue(value);
    if (constant === null) return isPoison(value) ? makePoison(type) : null;
    const result = evaluateCast(op, flags, value.type.size, type.size, constant);
    return result === 'poison' ? makePoison(type) : makeIntConstant(type, result);
  }
  const source =
    op === 'trunc' ? (matchInstruction(value, 'zext') ?? matchInstruction(value, 'sext'))?.operands[0] : null;
  return source?.type === type ? source : null;
}

function foldGetElementPtr({ type }: Instruction, operands: readonly Value[]): Value | null {
  for (let i = operands.length - 1; i > 0; i--) if (!isConstantText(operands[i], '0')) return null;
  return operands[0].type === type ? operands[0] : null;
}

function foldPointerToInteger(
  { type }: Instruction,
  [pointer]: readonly Value[],
  { layout }: LlvmModule,
): Value | null {
  if (pointer.type !== POINTER) return null;
  if (isConstantText(pointer, 'null')) return makeIntConstant(type, 0);
  const source = matchInstruction(pointer, 'inttoptr')?.operands[0];
  return source?.type === type && type.size <= layout.getIndexBits(POINTER) ? source : null;
}

function foldFreeze({ type }: Instruction, [value]: readonly Value[]): Value | null {
  if (value.kind === 'argument') return /\bnoundef\b/.test(value.attributes) ? value : null;
  if (value.kind === 'instruction') return value.op === 'freeze' ? value : null;
  if (type.kind === 'int' && isUndefined(value)) return makeIntConstant(type, 0);
  return getUnsignedValue(value) !== null || value.text === 'null' ? value : null;
}

function foldExtract(extract: Instruction, [aggregate]: readonly Value[], module: LlvmModule): Value | null {
  const path = getAggregateIndices(extract);
  let source = aggregate;
  for (
    let depth = 0;
    depth < MAX_CHAIN_LENGTH && source.kind === 'instruction' && source.op === 'insertvalue';
    depth++
  ) {
    const insertedPath = getAggregateIndices(source);
    const isOverlapping = insertedPath.every((index, i) => i >= path.length || index === path[i]);
    if (isOverlapping) return insertedPath.length === path.length ? source.operands[1] : null;
    source = source.operands[0];
  }
  return source.kind === 'constant' && path.length === 1
    ? (getAggregateElement(module, source, path[0]) ?? null)
    : null;
}

/** Folds an `insertvalue` chain that rebuilds a struct from all of its extracted fields. */
function foldInsert(insert: Instruction): Value | null {
  const { type } = insert;
  if (type.kind !== 'struct' || type.members.length > MAX_CHAIN_LENGTH) return null;
  let sourceAggregate: Value | undefined;
  let currentInsert: Instruction | null = insert;
  for (let field = type.members.length - 1; field >= 0; field--) {
    const extract = currentInsert && matchInstruction(currentInsert.operands[1], 'extractvalue');
    if (
      !currentInsert ||
      !extract ||
      [currentInsert, extract].some((instruction) => getAggregateIndices(instruction).join() !== String(field))
    )
      return null;
    sourceAggregate ??= extract.operands[0];
    if (extract.operands[0] !== sourceAggregate) return null;
    currentInsert = matchInstruction(currentInsert.operands[0], 'insertvalue');
  }
  return sourceAggregate?.type === type ? sourceAggregate : null;
}
