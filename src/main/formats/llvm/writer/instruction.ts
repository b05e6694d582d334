import type { Block } from '../../../core/ir/block.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { VOID } from '../../../core/ir/type.ts';
import type { Named, Value } from '../../../core/ir/value.ts';
import { getAttachment } from '../ir/attachments.ts';
import * as Detail from '../ir/details.ts';
import { printName } from '../ir/names.ts';
import { METADATA } from '../ir/types.ts';
import { BINARY_OPS, CAST_OPS } from '../ir/opcodes.ts';

const MAX_LINEAR_SEARCH_LENGTH = 8;

export function printLocal({ name, number }: Named): string {
  return name === '' ? `%${number}` : `%${printName(name)}`;
}

export function printValue(value: Value): string {
  return value.kind === 'constant' ? value.text : printLocal(value);
}

/** Joins the non-empty `parts` with spaces. */
export function joinWords(...parts: string[]): string {
  let text = '';
  for (const part of parts) if (part !== '') text = text === '' ? part : `${text} ${part}`;
  return text;
}

/** Prints `instruction` without indentation. */
export function printInstruction(instruction: Instruction): string {
  if (instruction.role === 'debug') return printDebugRecord(instruction);
  const text = printOperation(instruction) + instruction.attachments;
  return instruction.type === VOID ? text : `${printLocal(instruction)} = ${text}`;
}

const printTypedValue = (value: Value): string => `${value.type.text} ${printValue(value)}`;
const printLabel = (block: Block): string => `label ${printLocal(block)}`;
const printLabelList = (blocks: Block[]): string => `[${blocks.map(printLabel).join(', ')}]`;
const getTargets = (terminator: Instruction): Block[] => terminator.block?.successors.map((edge) => edge.to) ?? [];

function printTypedValues(values: readonly Value[]): string {
  let text = '';
  for (const value of values) text = text === '' ? printTypedValue(value) : `${text}, ${printTypedValue(value)}`;
  return text;
}

function printOperation(instruction: Instruction): string {
  const { op, flags, type, operands } = instruction;
  const prefix = flags === '' ? op : `${op} ${flags}`;
  switch (op) {
    case 'load':
      return `${prefix} ${type.text}, ${printTypedValue(operands[0])}${Detail.getAccessSuffix(instruction)}`;
    case 'getelementptr':
      return `${prefix} ${Detail.getSourceElementType(instruction).text}, ${printTypedValues(operands)}`;
    case 'icmp':
    case 'fcmp':
      return `${prefix} ${Detail.getPredicate(instruction)} ${printTypedValue(operands[0])}, ${printValue(operands[1])}`;
    case 'store':
    case 'cmpxchg':
    case 'atomicrmw':
    case 'fence':
      return `${prefix} ${printTypedValues(operands)}${Detail.getAccessSuffix(instruction)}`;
    case 'call':
      return printCall(instruction, prefix);
    case 'phi':
      return `${prefix} ${type.text} ${printPhiInputs(instruction)}`;
    case 'alloca': {
      const allocation = Detail.getAllocation(instruction);
      return `${prefix} ${allocation.type.text}${operands[0] ? `, ${printTypedValue(operands[0])}` : ''}${allocation.suffix}`;
    }
    case 'extractvalue':
    case 'insertvalue':
      return `${prefix} ${printTypedValues(operands)}, ${Detail.getAggregateIndices(instruction).join(', ')}`;
    case 'va_arg':
      return `${prefix} ${printTypedValue(operands[0])}, ${type.text}`;
    case 'landingpad': {
      const clauses = Detail.getLandingPadClauses(instruction).map(
        (clause, i) => `${clause} ${printTypedValue(operands[i])}`,
      );
      return [`${op} ${type.text}`, ...(flags ? [flags] : []), ...clauses].join('\n          ');
    }
    case 'catchpad':
    case 'cleanuppad':
      return `${op} within ${printValue(operands[0])} [${printTypedValues(operands.slice(1))}]`;
  }
  if (BINARY_OPS.has(op)) return `${prefix} ${printTypedValue(operands[0])}, ${printValue(operands[1])}`;
  if (CAST_OPS.has(op)) return `${prefix} ${printTypedValue(operands[0])} to ${type.text}`;
  return printTerminator(instruction, prefix) ?? joinWords(prefix, printTypedValues(operands));
}

function printTerminator(terminator: Instruction, prefix: string): string | null {
  const { op, operands } = terminator;
  const targets = getTargets(terminator);
  switch (op) {
    case 'br':
      if (operands.length === 0) return `br ${printLabel(targets[0])}`;
      return `br ${printTypedValue(operands[0])}, ${printLabel(targets[0])}, ${printLabel(targets[1])}`;
    case 'ret':
      return operands.length === 0 ? 'ret void' : null;
    case 'switch': {
      const cases = operands
        .slice(1)
        .map((value, i) => `    ${printTypedValue(value)}, ${printLabel(targets[i + 1])}\n`);
      return `switch ${printTypedValue(operands[0])}, ${printLabel(targets[0])} [\n${cases.join('')}  ]`;
    }
    case 'indirectbr':
      return `indirectbr ${printTypedValue(operands[0])}, ${printLabelList(targets)}`;
    case 'invoke':
      return `${printCall(terminator, prefix)}\n          to ${printLabel(targets[0])} unwind ${printLabel(targets[1])}`;
    case 'callbr':
      return `${printCall(terminator, prefix)}\n          to ${printLabel(targets[0])} ${printLabelList(targets.slice(1))}`;
    case 'catchret':
      return `catchret from ${printValue(operands[0])} to ${printLabel(targets[0])}`;
    case 'catchswitch':
    case 'cleanupret': {
      const unwind = terminator.flags === 'caller' ? undefined : targets.pop();
      const keyword = op === 'cleanupret' ? 'from' : 'within';
      const handlers = op === 'cleanupret' ? '' : printLabelList(targets);
      return joinWords(
        op,
        keyword,
        printValue(operands[0]),
        handlers,
        'unwind',
        unwind ? printLabel(unwind) : 'to caller',
      );
    }
    default:
      return null;
  }
}

function printCall(call: Instruction, prefix: string): string {
  const site = Detail.getCallSite(call);
  const { operands } = call;
  const list = site.argumentAttributes.map((attributes, i) => {
    const value = operands[i + 1];
    if (attributes === '') return printTypedValue(value);
    return attributes === 'metadata'
      ? `metadata ${printTypedValue(value)}`
      : `${value.type.text} ${attributes} ${printValue(value)}`;
  });
  let nextOperandIndex = list.length + 1;
  const bundles = site.bundles.map(
    ({ tag, size }) => `"${tag}"(${printTypedValues(operands.slice(nextOperandIndex, (nextOperandIndex += size)))})`,
  );
  if (site.forwardsVarargs) list.push('...');
  return joinWords(
    site.tail,
    prefix,
    site.convention,
    site.returnAttributes,
    (site.signature ?? call.type).text,
    `${printValue(operands[0])}(${list.join(', ')})`,
    site.attributes,
    bundles.length > 0 ? `[ ${bundles.join(', ')} ]` : '',
  );
}

/** Prints parsed inputs in their source order, followed by any added inputs. */
function printPhiInputs(phi: Instruction): string {
  const sources = phi.parent.predecessors.map((edge) => edge.from);
  const printInput = (i: number): string => `[ ${printValue(phi.operands[i])}, ${printLocal(sources[i])} ]`;
  const parsedOrder = Detail.getParsedIncomingBlocks(phi);
  if (!parsedOrder) return sources.map((_, i) => printInput(i)).join(', ');
  // Fast path: for the typical short list, a linear search is faster than building a map.
  if (parsedOrder.length === sources.length && parsedOrder.length <= MAX_LINEAR_SEARCH_LENGTH) {
    const order = parsedOrder.map((block) => sources.indexOf(block));
    if (order.every((i, position) => i >= 0 && order.indexOf(i) === position)) return order.map(printInput).join(', ');
  }
  const unprintedIndices = new Map<Block, number[]>(sources.map((block) => [block, []]));
  sources.forEach((block, i) => unprintedIndices.get(block)?.push(i));
  const inputs = parsedOrder.flatMap((block) => unprintedIndices.get(block)?.pop() ?? []);
  for (const indices of unprintedIndices.values()) for (const i of indices) inputs.push(i);
  return inputs.map(printInput).join(', ');
}

function printDebugRecord(record: Instruction): string {
  const { isList, variable, expression, assignment, intrinsic } = Detail.getDebugRecord(record);
  const values = record.operands.map((value) => (value.type === METADATA ? printValue(value) : printTypedValue(value)));
  const tail = assignment ? [assignment.id, ...values.splice(-1), assignment.addressExpression] : [];
  const location = isList ? `!DIArgList(${values.join(', ')})` : values[0];
  const fields = record.op === 'dbg_label' ? [variable] : [location, variable, expression, ...tail];
  if (!intrinsic) return `#${record.op}(${fields.join(', ')}, ${getAttachment(record.attachments, 'dbg')})`;
  const call = `call void @llvm.${record.op.replace('_', '.')}(metadata ${fields.join(', metadata ')})`;
  return joinWords(intrinsic.tail, call, intrinsic.attributes) + record.attachments;
}
