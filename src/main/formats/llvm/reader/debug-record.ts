import { Instruction } from '../../../core/ir/instruction.ts';
import { VOID } from '../../../core/ir/type.ts';
import { Constant, type Value } from '../../../core/ir/value.ts';
import type { DebugRecord } from '../ir/details.ts';
import { METADATA } from '../ir/types.ts';
import * as C from './characters.ts';
import type { OperandReader } from './operands.ts';
import { DEBUG_OPS } from '../ir/opcodes.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';

/** Reads a `#dbg_*(...)` record, starting after the `#`. */
export function readDebugRecord(reader: OperandReader): Instruction {
  const { cursor } = reader;
  const word = cursor.readWord();
  const op = DEBUG_OPS.find((name) => name === word) ?? cursor.fail(`#${word} is not a known debug record`);
  const record = readFields(reader, op);
  cursor.expect(C.COMMA);
  record.attachments = `, !dbg ${cursor.readItem()}`;
  cursor.expect(C.CLOSE_PAREN);
  return record;
}

/** Reads the arguments of an `@llvm.dbg.*` call. Returns null without advancing the cursor for obsolete forms. */
export function readDebugIntrinsic(
  reader: OperandReader,
  callee: string,
  readCallSuffix: () => DebugRecord['intrinsic'],
): Instruction | null {
  const { cursor } = reader;
  const op = DEBUG_OPS.find((name) => name === callee.replace('@llvm.dbg.', 'dbg_'));
  const start = cursor.offset;
  const hasOffset = /, i64 \d+, metadata !\d+, metadata [^,]*$/.test(cursor.readItem());
  cursor.offset = start;
  if (!op || hasOffset) return null;
  const record = readFields(reader, op);
  cursor.expect(C.CLOSE_PAREN);
  record.detail = { ...(record.detail as DebugRecord), intrinsic: readCallSuffix() };
  return record;
}

function readFields(reader: OperandReader, op: Opcode): Instruction {
  const { cursor } = reader;
  const detail = { isList: false, variable: '', expression: '', assignment: null, intrinsic: null };
  let assignment: DebugRecord['assignment'] = null;
  let operands: Value[] = [];
  startField(reader, C.OPEN_PAREN);
  if (op === 'dbg_label') {
    detail.variable = cursor.readItem();
  } else {
    detail.isList = cursor.peek() === C.BANG && cursor.text.startsWith('!DIArgList', cursor.offset);
    if (detail.isList) cursor.offset += '!DIArgList'.length;
    operands = detail.isList
      ? reader.readList(C.OPEN_PAREN, C.CLOSE_PAREN, () => reader.readTypedValue())
      : [readValue(reader)];
    detail.variable = readNode(reader);
    detail.expression = readNode(reader);
  }
  if (op === 'dbg_assign') {
    const id = readNode(reader);
    startField(reader, C.COMMA);
    operands.push(readValue(reader));
    assignment = { id, addressExpression: readNode(reader) };
  }
  const record = new Instruction(op, VOID, operands, 'debug');
  record.detail = (assignment ? { ...detail, assignment } : detail) satisfies DebugRecord;
  return record;
}

function startField({ cursor }: OperandReader, separator: number): void {
  cursor.expect(separator);
  cursor.consumeWord('metadata');
}

function readNode(reader: OperandReader): string {
  startField(reader, C.COMMA);
  return reader.cursor.readItem();
}

function readValue(reader: OperandReader): Value {
  return reader.cursor.peek() === C.BANG ? new Constant(METADATA, reader.cursor.readItem()) : reader.readTypedValue();
}
