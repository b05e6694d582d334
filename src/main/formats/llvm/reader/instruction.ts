import type { Block } from '../../../core/ir/block.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { BOOL, VOID, type Type } from '../../../core/ir/type.ts';
import type { Value } from '../../../core/ir/value.ts';
import { makeInstruction as make } from '../ir/build.ts';
import type { Allocation, CallSite } from '../ir/details.ts';
import { isAtTypeStart, TOKEN } from '../ir/types.ts';
import { readCall } from './call.ts';
import * as C from './characters.ts';
import { ORDERINGS } from './keywords.ts';
import type { OperandReader } from './operands.ts';
import { BINARY_OPS, CAST_OPS } from '../ir/opcodes.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';

/** Reads an instruction from after its opcode up to its attachments. */
export type InstructionReader = (reader: OperandReader, op: Opcode) => Instruction;

function readOperandPair(reader: OperandReader): Value[] {
  const type = reader.readType();
  const left = reader.readValue(type);
  reader.cursor.expect(C.COMMA);
  return [left, reader.readValue(type)];
}

function readTypedValues(reader: OperandReader): Value[] {
  const values = [reader.readTypedValue()];
  while (reader.cursor.consumeListComma()) values.push(reader.readTypedValue());
  return values;
}

function readFixedOperands(reader: OperandReader, expectedCount: number): Value[] {
  const values = readTypedValues(reader);
  return values.length === expectedCount
    ? values
    : reader.cursor.fail(`expected ${expectedCount} operand(s), got ${values.length}`);
}

/** Reads the atomic orderings, alignment and address space. */
function readSuffix({ cursor }: OperandReader): string {
  const start = cursor.offset;
  while (C.isWordCharacter(cursor.peekOnLine()) && ORDERINGS.has(cursor.peekWord())) cursor.skipItem();
  while (cursor.consumeListComma()) {
    if (cursor.consumeWord('align')) cursor.readNumber();
    else cursor.skipItem();
  }
  return cursor.text.slice(start, cursor.offset);
}

function readIndices({ cursor }: OperandReader): number[] {
  const indices: number[] = [];
  while (cursor.consumeListComma()) indices.push(cursor.readNumber());
  return indices;
}

function getMemberType(reader: OperandReader, type: Type, index: number): Type {
  return type.members[type.kind === 'struct' ? index : 0] ?? reader.cursor.fail(`${type.text} has no member ${index}`);
}

const readBinary: InstructionReader = (reader, op) => {
  const flags = reader.readFlags();
  const operands = readOperandPair(reader);
  return make(op, operands[0].type, operands, flags);
};

const readUnary: InstructionReader = (reader, op) => {
  const flags = reader.readFlags();
  const operand = reader.readTypedValue();
  return make(op, operand.type, [operand], flags);
};

const readCast: InstructionReader = (reader, op) => {
  const flags = reader.readFlags();
  const operand = reader.readTypedValue();
  reader.cursor.expectWord('to');
  return make(op, reader.readType(), [operand], flags);
};

const readCompare: InstructionReader = (reader, op) => {
  const flags = reader.readFlags();
  const predicate = reader.cursor.readWord();
  const operands = readOperandPair(reader);
  return make(op, reader.types.withElementType(operands[0].type, BOOL), operands, flags, predicate);
};

const readTailCall: InstructionReader = (reader, tail) => {
  reader.cursor.expectWord('call');
  return readCall(reader, 'call', tail as CallSite['tail']);
};

const readFuncletPad: InstructionReader = (reader, op) => {
  reader.cursor.expectWord('within');
  const parent = reader.readValue(TOKEN);
  return make(op, TOKEN, [parent, ...reader.readList(C.OPEN_BRACKET, C.CLOSE_BRACKET, () => reader.readTypedValue())]);
};

/** Readers for all non-terminator instructions, by opcode. */
export const INSTRUCTION_READERS: Record<string, InstructionReader> = {
  ...Object.fromEntries([...BINARY_OPS].map((op) => [op, readBinary])),
  ...Object.fromEntries([...CAST_OPS].map((op) => [op, readCast])),
  fneg: readUnary,
  freeze: readUnary,
  icmp: readCompare,
  fcmp: readCompare,
  call: (reader, op) => readCall(reader, op, ''),
  tail: readTailCall,
  musttail: readTailCall,
  notail: readTailCall,
  catchpad: readFuncletPad,
  cleanuppad: readFuncletPad,

  select(reader, op) {
    const flags = reader.readFlags();
    const operands = [reader.readTypedValue(), reader.readNextTypedValue(), reader.readNextTypedValue()];
    return make(op, operands[1].type, operands, flags);
  },

  /** `reorderPhiInputs` sorts the operands into predecessor order after all edges are parsed. */
  phi(reader, op) {
    const { cursor } = reader;
    const flags = reader.readFlags();
    const type = reader.readType();
    const values: Value[] = [];
    const blocks: Block[] = [];
    const start = cursor.offset;
    if (cursor.peek() !== C.OPEN_BRACKET) cursor.offset = start;
    else {
      do {
        cursor.expect(C.OPEN_BRACKET);
        values.push(reader.readValue(type));
        cursor.expect(C.COMMA);
        blocks.push(reader.readBlockName());
        cursor.expect(C.CLOSE_BRACKET);
      } while (cursor.consumeListComma());
    }
    return make(op, type, values, flags, blocks);
  },

  getelementptr(reader, op) {
    const flags = reader.readFlags();
    const sourceType = reader.readType();
    const operands = [reader.readNextTypedValue()];
    let { type } = operands[0];
    while (reader.cursor.consumeListComma()) {
      const index = reader.readTypedValue();
      if (type.kind !== 'vector') type = reader.types.withElementType(index.type, type);
      operands.push(index);
    }
    return make(op, type, operands, flags, sourceType);
  },

  alloca(reader, op) {
    const { cursor } = reader;
    const flags = reader.readFlags();
    const type = reader.readType();
    const start = cursor.offset;
    const hasCount = cursor.consumeListComma() && isAtTypeStart(cursor);
    if (!hasCount) cursor.offset = start;
    const operands = hasCount ? [reader.readTypedValue()] : [];
    const suffix = readSuffix(reader);
    const pointer = reader.types.getPointerType(Number(/addrspace\((\d+)/.exec(suffix)?.[1] ?? 0));
    return make(op, pointer, operands, flags, { type, suffix } satisfies Allocation);
  },

  load(reader, op) {
    const flags = reader.readFlags();
    return make(op, reader.readType(), [reader.readNextTypedValue()], flags, readSuffix(reader));
  },

  store(reader, op) {
    const flags = reader.readFlags();
    return make(op, VOID, [reader.readTypedValue(), reader.readNextTypedValue()], flags, readSuffix(reader));
  },

  fence: (reader, op) => make(op, VOID, [], '', readSuffix(reader)),

  cmpxchg(reader, op) {
    const flags = reader.readFlags();
    const operands = [reader.readTypedValue(), reader.readNextTypedValue(), reader.readNextTypedValue()];
    return make(op, reader.types.getStructType([operands[1].type, BOOL]), operands, flags, readSuffix(reader));
  },

  atomicrmw(reader, op) {
    const flags = `${reader.readFlags()} ${reader.cursor.readWord()}`.trim();
    const operands = [reader.readTypedValue(), reader.readNextTypedValue()];
    return make(op, operands[1].type, operands, flags, readSuffix(reader));
  },

  va_arg(reader, op) {
    const list = reader.readTypedValue();
    reader.cursor.expect(C.COMMA);
    return make(op, reader.readType(), [list]);
  },

  extractelement(reader, op) {
    const operands = readFixedOperands(reader, 2);
    return make(op, getMemberType(reader, operands[0].type, 0), operands);
  },

  insertelement(reader, op) {
    const operands = readFixedOperands(reader, 3);
    return make(op, operands[0].type, operands);
  },

  shufflevector(reader, op) {
    const operands = readFixedOperands(reader, 3);
    return make(
      op,
      reader.types.withElementType(operands[2].type, getMemberType(reader, operands[0].type, 0)),
      operands,
    );
  },

  extractvalue(reader, op) {
    const aggregate = reader.readTypedValue();
    const indices = readIndices(reader);
    const type = indices.reduce((outer, index) => getMemberType(reader, outer, index), aggregate.type);
    return make(op, type, [aggregate], '', indices);
  },

  insertvalue(reader, op) {
    const operands = [reader.readTypedValue(), reader.readNextTypedValue()];
    return make(op, operands[0].type, operands, '', readIndices(reader));
  },

  landingpad(reader, op) {
    const { cursor } = reader;
    const type = reader.readType();
    const flags = cursor.consumeWord('cleanup') ? 'cleanup' : '';
    const clauses: string[] = [];
    const operands: Value[] = [];
    while (cursor.peekWord() === 'catch' || cursor.peekWord() === 'filter') {
      clauses.push(cursor.readWord());
      operands.push(reader.readTypedValue());
    }
    return make(op, type, operands, flags, clauses);
  },
};
