import type { Block } from '../../../core/ir/block.ts';
import type { Dialect } from '../../../core/ir/dialect.ts';
import { addEdge } from '../../../core/ir/edge.ts';
import { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { VOID } from '../../../core/ir/type.ts';
import { getLabel } from '../../../core/ir/value.ts';
import { getParsedIncomingBlocks, type Header } from '../ir/details.ts';
import { toCanonicalName } from '../ir/names.ts';
import type { TypeTable } from '../ir/types.ts';
import * as C from './characters.ts';
import type { Cursor } from './cursor.ts';
import { readDebugRecord } from './debug-record.ts';
import { readSignature } from './header.ts';
import { INSTRUCTION_READERS } from './instruction.ts';
import { OperandReader } from './operands.ts';
import type { LocalName } from './scope.ts';
import { TERMINATOR_READERS, type TerminatorReader } from './terminator.ts';
import { TERMINATOR_OPS } from '../ir/opcodes.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';

/** `op` is interned here, so that opcode comparisons are pointer comparisons. */
const READERS = new Map<string, { op: Opcode; read: TerminatorReader }>(
  Object.entries({ ...INSTRUCTION_READERS, ...TERMINATOR_READERS }).map(([op, read]) => [
    op,
    { op: op as Opcode, read },
  ]),
);

const PRINTED_ATTACHMENTS = /(?:, ![\w.]+ !\d+)+(?=\n)/y;

/** Of instructions and CFG edges together. A pass needs up to 1.5 KB for each, and V8's heap may be limited to 2 GB. */
const MAX_FUNCTION_SIZE = 1_000_000;

/** Parses a `define`. `LlvmModule.load` then sets the weights, the entry count and `addressTaken`. */
export function readFunction(name: string, cursor: Cursor, types: TypeTable, dialect: Dialect): Func {
  const reader = new OperandReader(cursor, types);
  const { header, parameters } = readSignature(reader);
  const func = new Func(name, dialect);
  func.parameters = parameters;

  const phiOffsets = new Map<Block, number>();
  let remainingSize = MAX_FUNCTION_SIZE;
  cursor.expect(C.OPEN_BRACE);
  do {
    const block = func.insertBlock(reader.scope.defineBlock(readLabel(cursor)));
    const start = cursor.offset;
    remainingSize -= readBlock(reader, block, remainingSize);
    if (block.first?.op === 'phi') phiOffsets.set(block, start);
  } while (cursor.peek() !== C.CLOSE_BRACE && !cursor.text.startsWith('uselistorder ', cursor.offset));
  func.detail = { ...header, useListOrders: readUseListOrders(reader) } satisfies Header;
  cursor.expect(C.CLOSE_BRACE);
  if (cursor.peek() !== C.END) cursor.failExpected('the end of the function');

  reader.scope.resolveForwardReferences();
  const inputIndex = new Int32Array(phiOffsets.size > 0 ? func.blockIdLimit : 0);
  for (const [block, offset] of phiOffsets) {
    for (const phi of block.getPhis()) {
      if (!reorderPhiInputs(phi, inputIndex)) {
        cursor.fail(`phi %${getLabel(phi)} does not list the predecessors of block ${block.label}`, offset);
      }
    }
  }
  return func;
}

function readLabel(cursor: Cursor): LocalName | null {
  const isQuoted = cursor.peek() === C.QUOTE;
  const start = cursor.offset;
  const number = C.isDigit(cursor.peek()) ? cursor.readNumber() : -1;
  if (number >= 0 && cursor.consume(C.COLON)) return number;
  cursor.offset = start;
  const text = isQuoted ? cursor.readString() : cursor.readWord();
  if (cursor.text.charCodeAt(cursor.offset) !== C.COLON) {
    cursor.offset = start;
    return null;
  }
  cursor.offset++;
  return isQuoted ? toCanonicalName(text) : text;
}

/** Returns the number of instructions and edges that it read. Fails if that exceeds `maxSize`. */
function readBlock(reader: OperandReader, block: Block, maxSize: number): number {
  const { cursor } = reader;
  const targets: Block[] = [];
  let size = 0;
  while (++size <= maxSize) {
    if (cursor.consume(C.HASH)) {
      block.insert(readDebugRecord(reader));
      continue;
    }
    const name = cursor.consume(C.PERCENT) ? cursor.readName() : null;
    if (name !== null) cursor.expect(C.EQUALS);
    cursor.peek();
    const instruction = block.insert(
      reader.types.templates.instantiateTemplate(reader, targets) ?? readOperation(reader, targets),
    );
    if (instruction.type !== VOID) reader.scope.defineValue(instruction, name);
    else if (name !== null) cursor.fail(`%${name} names an instruction that has no result`);
    instruction.attachments = readAttachments(cursor);
    if (TERMINATOR_OPS.has(instruction.op)) break;
  }
  size += targets.length;
  if (size > maxSize) {
    const limit = MAX_FUNCTION_SIZE.toLocaleString('en');
    cursor.fail(`the function is larger than the limit of ${limit} instructions and edges`, 0, 'Split the function.');
  }
  for (const target of targets) addEdge(block, target);
  return size;
}

function readOperation(reader: OperandReader, targets: Block[]): Instruction {
  const { cursor } = reader;
  const { op, read } = READERS.get(cursor.peekWord()) ?? cursor.failExpected('a known instruction');
  cursor.offset += op.length;
  const instruction = read(reader, op, targets);
  reader.types.templates.addTemplate(reader, instruction, targets.length);
  return instruction;
}

function readAttachments(cursor: Cursor): string {
  if (cursor.peek() !== C.COMMA) return '';
  const start = cursor.offset;
  if (cursor.consumePattern(PRINTED_ATTACHMENTS)) return cursor.text.slice(start, cursor.offset);
  let end = start;
  for (; cursor.consume(C.COMMA); end = cursor.offset) {
    if (cursor.peek() !== C.BANG) cursor.failExpected('a metadata attachment');
    cursor.skipItem();
    cursor.skipItem();
  }
  return cursor.text.slice(start, end);
}

function readUseListOrders({ cursor }: OperandReader): string[] {
  const directives: string[] = [];
  while (cursor.peekWord() === 'uselistorder') {
    const start = cursor.offset;
    while (!cursor.consume(C.COMMA)) cursor.skipItem();
    cursor.skipBrackets();
    directives.push(cursor.text.slice(start, cursor.offset));
  }
  return directives;
}

/** Sorts the operands of `phi` into predecessor order. Returns false unless there is one per predecessor. */
function reorderPhiInputs(phi: Instruction, inputIndex: Int32Array): boolean {
  const incomingBlocks = getParsedIncomingBlocks(phi) ?? [];
  const { predecessors } = phi.parent;
  if (incomingBlocks.length !== predecessors.length) return false;
  if (predecessors.every((edge, i) => edge.from === incomingBlocks[i])) {
    phi.detail = null;
    return true;
  }
  incomingBlocks.forEach((block, i) => (inputIndex[block.id] = i));
  if (predecessors.some(({ from }) => incomingBlocks[inputIndex[from.id]] !== from)) return false;
  phi.setOperands(predecessors.map(({ from }) => phi.operands[inputIndex[from.id]]));
  return true;
}
