import type { Block } from '../../../core/ir/block.ts';
import { Instruction } from '../../../core/ir/instruction.ts';
import { VOID } from '../../../core/ir/type.ts';
import { LABEL, TOKEN } from '../ir/types.ts';
import { readCall } from './call.ts';
import * as C from './characters.ts';
import type { OperandReader } from './operands.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';

/** Reads a terminator from after its opcode up to its attachments, and appends its labels to `targets`. */
export type TerminatorReader = (reader: OperandReader, op: Opcode, targets: Block[]) => Instruction;

function readNextLabel(reader: OperandReader): Block {
  reader.cursor.expect(C.COMMA);
  return reader.readLabel();
}

/** Returns the flag `caller` for `unwind to caller`. Otherwise appends the label to `targets` and returns ''. */
function readUnwindTarget(reader: OperandReader, targets: Block[]): string {
  reader.cursor.expectWord('unwind');
  if (reader.cursor.consumeWord('to')) return reader.cursor.readWord();
  targets.push(reader.readLabel());
  return '';
}

export const TERMINATOR_READERS: Record<string, TerminatorReader> = {
  unreachable: (_reader, op) => new Instruction(op, VOID, []),
  resume: (reader, op) => new Instruction(op, VOID, [reader.readTypedValue()]),

  ret(reader, op) {
    const type = reader.readType();
    return new Instruction(op, VOID, type === VOID ? [] : [reader.readValue(type)]);
  },

  br(reader, op, targets) {
    if (reader.cursor.consumeWord(LABEL.text)) {
      targets.push(reader.readBlockName());
      return new Instruction(op, VOID, []);
    }
    const condition = reader.readTypedValue();
    targets.push(readNextLabel(reader), readNextLabel(reader));
    return new Instruction(op, VOID, [condition]);
  },

  switch(reader, op, targets) {
    const operands = [reader.readTypedValue()];
    targets.push(readNextLabel(reader));
    reader.cursor.expect(C.OPEN_BRACKET);
    while (!reader.cursor.consume(C.CLOSE_BRACKET)) {
      operands.push(reader.readTypedValue());
      targets.push(readNextLabel(reader));
    }
    return new Instruction(op, VOID, operands);
  },

  indirectbr(reader, op, targets) {
    const address = reader.readTypedValue();
    reader.cursor.expect(C.COMMA);
    for (const target of reader.readLabelList()) targets.push(target);
    return new Instruction(op, VOID, [address]);
  },

  invoke(reader, op, targets) {
    const call = readCall(reader, op, '');
    reader.cursor.expectWord('to');
    targets.push(reader.readLabel());
    reader.cursor.expectWord('unwind');
    targets.push(reader.readLabel());
    return call;
  },

  callbr(reader, op, targets) {
    const call = readCall(reader, op, '');
    reader.cursor.expectWord('to');
    targets.push(reader.readLabel());
    for (const target of reader.readLabelList()) targets.push(target);
    return call;
  },

  catchswitch(reader, op, targets) {
    reader.cursor.expectWord('within');
    const dispatch = new Instruction(op, TOKEN, [reader.readValue(TOKEN)]);
    for (const target of reader.readLabelList()) targets.push(target);
    dispatch.flags = readUnwindTarget(reader, targets);
    return dispatch;
  },

  catchret(reader, op, targets) {
    reader.cursor.expectWord('from');
    const pad = reader.readValue(TOKEN);
    reader.cursor.expectWord('to');
    targets.push(reader.readLabel());
    return new Instruction(op, VOID, [pad]);
  },

  cleanupret(reader, op, targets) {
    reader.cursor.expectWord('from');
    const exit = new Instruction(op, VOID, [reader.readValue(TOKEN)]);
    exit.flags = readUnwindTarget(reader, targets);
    return exit;
  },
};
