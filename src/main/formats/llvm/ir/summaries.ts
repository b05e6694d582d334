import type { Edge } from '../../../core/ir/edge.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getLabel, isSameValue, type Value } from '../../../core/ir/value.ts';
import { FALSE, TRUE } from './constants.ts';
import { getCalleeSymbol, getDebugRecord, getPredicate, isCall, isInlineAssembly } from './details.ts';
import { getField, parseStringOperand, type MetadataTable } from './metadata.ts';
import { toFunctionName } from './names.ts';

const MAX_EXPRESSION_DEPTH = 3;
const COMPARISONS: Record<string, string> = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };
const OPERATORS: Record<string, string> = {
  add: '+',
  sub: '-',
  mul: '*',
  sdiv: '/',
  udiv: '/',
  srem: '%',
  urem: '%',
  and: '&',
  or: '|',
  xor: '^',
  shl: '<<',
  lshr: '>>',
  ashr: '>>',
};
const TERMINATOR_SUMMARIES: Partial<Record<string, string[]>> = {
  ret: ['return'],
  resume: ['rethrow'],
  indirectbr: ['computed goto'],
};
/** These preserve the value, as far as a reader is concerned. */
const TRANSPARENT_OPS = new Set(['zext', 'sext', 'freeze', 'bitcast', 'ptrtoint', 'inttoptr']);

/** Describes a call or a terminator in the style of C, from the most to the least detailed. */
export function summarizeInstruction(metadata: MetadataTable, instruction: Instruction): string[] {
  const { op, operands } = instruction;
  const formatVariants = (keyword: string): string[] =>
    Array.from({ length: MAX_EXPRESSION_DEPTH + 1 }, (_, index) => {
      return `${keyword} ${formatExpression(metadata, operands[0], MAX_EXPRESSION_DEPTH - index)}`;
    });
  if (isCall(instruction)) {
    const symbol = getCalleeSymbol(instruction);
    if (symbol === null) return isInlineAssembly(instruction) ? ['asm'] : ['indirect call'];
    const name = toFunctionName(symbol);
    const callee = name.startsWith('llvm.') ? /^llvm\.(memcpy|memmove|memset|trap)\b/.exec(name)?.[1] : name;
    return callee === undefined ? [] : [`${callee}()`];
  }
  if (op === 'br') return operands.length > 0 ? formatVariants('if') : [];
  if (op === 'switch') return formatVariants('switch');
  return TERMINATOR_SUMMARIES[op] ?? [];
}

/** Returns what taking `edge` means for the terminator that `summarizeInstruction` describes, or ''. */
export function describeEdge(edge: Edge, index: number): string {
  const { op, operands } = edge.from.terminator;
  if (op === 'br') return operands.length === 0 ? '' : index === 0 ? 'true' : 'false';
  if (op === 'invoke') return index === 0 ? '' : 'throws';
  if (op !== 'switch') return '';
  const value = operands[index];
  return index === 0 ? 'default' : value.kind === 'constant' ? `case ${value.text}` : '';
}

function formatExpression(metadata: MetadataTable, value: Value, depth: number, isOperand = false): string {
  if (value.kind === 'constant') return value.text[0] === '@' ? toFunctionName(value.text) : value.text;
  const name = findVariableName(metadata, value.users, 'dbg_value');
  if (name !== null || value.kind !== 'instruction' || depth === 0) return name ?? `%${getLabel(value)}`;
  const { op, operands } = value;
  if (TRANSPARENT_OPS.has(op) && value.type !== operands[0].type && operands[0].kind !== 'constant') {
    const variable = findVariableName(metadata, operands[0].users, 'dbg_value');
    return variable ?? formatExpression(metadata, operands[0], depth - 1, isOperand);
  }
  const callee = getCalleeSymbol(value);
  if (callee && !callee.startsWith('@llvm.')) return `${toFunctionName(callee)}()`;
  if (op === 'load') return formatLoadedValue(metadata, operands[0]) ?? `%${getLabel(value)}`;
  const logicalOperands = op === 'select' ? matchLogicalOperator(operands) : null;
  const operator =
    op === 'icmp' || op === 'fcmp' ? formatComparison(value) : (logicalOperands?.operator ?? OPERATORS[op]);
  if (!operator) return `%${getLabel(value)}`;
  const text = (logicalOperands?.operands ?? operands)
    .map((operand) => formatExpression(metadata, operand, depth - 1, true))
    .join(` ${operator} `);
  return isOperand ? `(${text})` : text;
}

function matchLogicalOperator([condition, ifTrue, ifFalse]: readonly Value[]): {
  operator: string;
  operands: Value[];
} | null {
  if (isSameValue(ifFalse, FALSE)) return { operator: '&&', operands: [condition, ifTrue] };
  return isSameValue(ifTrue, TRUE) ? { operator: '||', operands: [condition, ifFalse] } : null;
}

/** An unsigned or unordered comparison has a `u`, because range checks depend on it. */
function formatComparison(compare: Instruction): string | undefined {
  const predicate = getPredicate(compare);
  const operator = predicate === 'one' ? undefined : COMPARISONS[predicate.slice(-2)];
  return operator && predicate[0] === 'u' && predicate !== 'une' ? `${operator}u` : operator;
}

function formatLoadedValue(metadata: MetadataTable, address: Value): string | null {
  if (address.kind === 'constant') return address.text[0] === '@' ? toFunctionName(address.text) : null;
  const pointer = findVariableName(metadata, address.users, 'dbg_value');
  return findVariableName(metadata, address.users, 'dbg_declare') ?? (pointer && `*${pointer}`);
}

function findVariableName(metadata: MetadataTable, users: readonly Instruction[], op: string): string | null {
  const user = users.find((other) => other.op === op && getDebugRecord(other).expression === '!DIExpression()');
  const name = user ? getField(metadata.get(getDebugRecord(user).variable), 'name') : null;
  return name && parseStringOperand(name);
}
