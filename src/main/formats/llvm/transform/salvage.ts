import { getUnsignedValue, getSignedValue } from '../ir/constants.ts';
import { getDebugRecord, getPredicate, getSourceElementType, type DebugRecord } from '../ir/details.ts';
import { printMetadataNode } from '../ir/metadata.ts';
import type { LlvmModule } from '../module.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { POINTER } from '../../../core/ir/type.ts';
import type { Value } from '../../../core/ir/value.ts';
import { isOneOf } from '../../../core/ir/opcode.ts';

/*
 * DWARF expressions operate on signed address-sized values, and the upper bits of a narrower value are undefined.
 * Every operation that depends on those bits therefore extends its operands first.
 */

/** DWARF expression elements and values to push. Evaluation starts with the first operand on the stack. */
type SalvageOps = (string | Value)[];

const STACK_BITS = 64;
const MAX_LOCATION_OPERANDS = 16;
const MAX_EXPRESSION_ELEMENTS = 128;
const ARGUMENT = 'DW_OP_LLVM_arg';
const STACK_VALUE = 'DW_OP_stack_value';

type Extension = 'zero' | 'sign' | 'none';

/** Maps an opcode or predicate to its DWARF operation and the extension that its operands require. */
const OPERATIONS: Record<string, [string, Extension] | undefined> = {
  add: ['plus', 'none'],
  sub: ['minus', 'none'],
  mul: ['mul', 'none'],
  and: ['and', 'none'],
  or: ['or', 'none'],
  xor: ['xor', 'none'],
  shl: ['shl', 'zero'],
  lshr: ['shr', 'zero'],
  ashr: ['shra', 'sign'],
  sdiv: ['div', 'sign'],
  udiv: ['div', 'zero'],
  urem: ['mod', 'zero'],
  eq: ['eq', 'zero'],
  ne: ['ne', 'zero'],
  ...Object.fromEntries(
    ['lt', 'le', 'gt', 'ge'].flatMap((predicate) => [
      [`u${predicate}`, [predicate, 'zero']],
      [`s${predicate}`, [predicate, 'sign']],
    ]),
  ),
};

/** Rewrites the debug records that use `instruction` in terms of its operands, if the result is exact. */
export function salvageDebugValues(module: LlvmModule, instruction: Instruction): void {
  const salvageOps =
    module.layout.getStoreSize(POINTER) * 8 === STACK_BITS ? buildSalvageOps(module, instruction) : null;
  if (!salvageOps) return;
  for (const record of new Set(instruction.users)) {
    if (record.role === 'debug') rewriteDebugRecord(module, record, instruction, salvageOps);
  }
}

function buildSalvageOps(module: LlvmModule, instruction: Instruction): SalvageOps | null {
  const { op, operands, type } = instruction;
  const isRepresentable = (value: Value): boolean =>
    value.type === POINTER || (value.type.kind === 'int' && value.type.size <= STACK_BITS);
  if (
    operands.length === 0 ||
    !isRepresentable(instruction) ||
    !operands.every(isRepresentable) ||
    operands.includes(instruction)
  )
    return null;
  if (op === 'getelementptr') return buildGepOps(module, instruction);
  const bits = getBitWidth(operands[0]);
  if (op === 'sext') return buildExtensionOps('sign', bits);
  if (isOneOf(op, ['zext', 'trunc', 'ptrtoint', 'inttoptr']))
    return buildExtensionOps('zero', Math.min(bits, type.size || bits));
  const [operation, extension] = OPERATIONS[op === 'icmp' ? getPredicate(instruction) : op] ?? [];
  if (!operation || !extension) return null;
  const needsUnsigned = extension === 'zero' && bits === STACK_BITS;
  if (needsUnsigned && (op === 'udiv' || op === 'urem')) return null;
  // Flipping both sign bits turns a signed comparison into an unsigned one.
  const signFlipOps =
    needsUnsigned && op === 'icmp' && getPredicate(instruction)[0] === 'u'
      ? [...pushConstant(1n << 63n), 'DW_OP_xor']
      : [];
  const truncateOps = getBitWidth(instruction) === 1 && op !== 'icmp' ? buildExtensionOps('zero', 1) : [];
  return [
    ...buildExtensionOps(extension, bits),
    ...signFlipOps,
    ...pushValue(operands[1], extension),
    ...signFlipOps,
    `DW_OP_${operation}`,
    ...truncateOps,
  ];
}

function buildGepOps({ layout }: LlvmModule, address: Instruction): SalvageOps | null {
  const salvageOps: SalvageOps = [];
  let type = getSourceElementType(address);
  let offset = 0n;
  for (const [i, index] of address.operands.slice(1).entries()) {
    const constantValue = getSignedValue(index);
    const isField = i > 0 && type.kind === 'struct';
    if (i > 0 && !isField && type.kind !== 'array') return null;
    const aggregateType = type;
    if (i > 0) type = type.members[isField ? Number(constantValue) : 0];
    const bytes = isField
      ? layout.getFieldOffset(aggregateType, Number(constantValue))
      : layout.getAllocationSize(type);
    if (!Number.isSafeInteger(bytes) || layout.getIndexBits(POINTER) !== STACK_BITS) return null;
    if (constantValue !== null) offset += BigInt(bytes) * (isField ? 1n : constantValue);
    else salvageOps.push(...pushValue(index, 'sign'), ...pushConstant(BigInt(bytes)), 'DW_OP_mul', 'DW_OP_plus');
  }
  return [
    ...salvageOps,
    ...(offset < 0n ? [...pushConstant(-offset), 'DW_OP_minus'] : ['DW_OP_plus_uconst', formatUnsigned(offset)]),
  ];
}

const getBitWidth = ({ type }: Value): number => (type === POINTER ? STACK_BITS : type.size);
const formatUnsigned = (value: bigint): string => String(BigInt.asUintN(STACK_BITS, value));
const pushConstant = (value: bigint): string[] => ['DW_OP_constu', formatUnsigned(value)];

function pushValue(value: Value, extension: Extension): SalvageOps {
  const constantValue = extension === 'zero' ? getUnsignedValue(value) : getSignedValue(value);
  return constantValue === null
    ? [value, ...buildExtensionOps(extension, getBitWidth(value))]
    : pushConstant(constantValue);
}

function buildExtensionOps(extension: Extension, bits: number): string[] {
  if (extension === 'none' || bits === STACK_BITS) return [];
  const shiftOps = pushConstant(BigInt(STACK_BITS - bits));
  return extension === 'sign'
    ? [...shiftOps, 'DW_OP_shl', ...shiftOps, 'DW_OP_shra']
    : [...pushConstant((1n << BigInt(bits)) - 1n), 'DW_OP_and'];
}

function rewriteDebugRecord(
  module: LlvmModule,
  record: Instruction,
  erasedInstruction: Instruction,
  salvageOps: SalvageOps,
): void {
  const detail = getDebugRecord(record);
  const oldExpression = module.metadata.get(detail.expression);
  if (
    !oldExpression ||
    oldExpression.operands.some((element) => /entry_value|implicit_pointer|extract_bits/.test(element))
  )
    return;
  const values = detail.assignment ? record.operands.slice(0, -1) : [...record.operands];
  const positions = values.flatMap((value, i) => (value === erasedInstruction ? [String(i)] : []));
  if (positions.length === 0) return;
  for (const position of positions) values[Number(position)] = erasedInstruction.operands[0];
  const insertedOps = salvageOps.flatMap((element) => {
    if (typeof element === 'string') return [element];
    return [ARGUMENT, String(values.includes(element) ? values.indexOf(element) : values.push(element) - 1)];
  });
  const isList = detail.isList || insertedOps.includes(ARGUMENT);
  const isValueRecord = record.op !== 'dbg_declare';
  const elements = insertAfterArguments(oldExpression.operands, positions, insertedOps, isValueRecord);
  if (!isList && !oldExpression.operands.includes(ARGUMENT)) elements.splice(0, 2);
  if (
    (isList && record.op !== 'dbg_value') ||
    values.length > MAX_LOCATION_OPERANDS ||
    elements.length > MAX_EXPRESSION_ELEMENTS
  )
    return;
  const address = detail.assignment ? record.operands.slice(-1) : [];
  record.setOperands([...values, ...address]);
  const expression = printMetadataNode({ ...oldExpression, operands: elements, fieldNames: [] });
  record.detail = { ...detail, isList, expression } satisfies DebugRecord;
}

/** Converts `expression` to `DW_OP_LLVM_arg` form, and adds `insertedOps` after each argument listed in `positions`. */
function insertAfterArguments(
  expression: readonly string[],
  positions: string[],
  insertedOps: string[],
  isValueRecord: boolean,
): string[] {
  const variadicExpression = expression.includes(ARGUMENT) ? expression : [ARGUMENT, '0', ...expression];
  const fragmentIndex = variadicExpression.indexOf('DW_OP_LLVM_fragment');
  const body = fragmentIndex < 0 ? variadicExpression : variadicExpression.slice(0, fragmentIndex);
  const elements = body.flatMap((element, i) =>
    body[i - 1] === ARGUMENT && positions.includes(element) ? [element, ...insertedOps] : [element],
  );
  // A non-empty expression without `DW_OP_stack_value` computes an address, so only an empty one gets that operation.
  if (isValueRecord && body.length === 2 && insertedOps.length > 0) elements.push(STACK_VALUE);
  return [...elements, ...variadicExpression.slice(body.length)];
}
