import { Instruction } from '../../../core/ir/instruction.ts';
import type { Type } from '../../../core/ir/type.ts';
import { Constant, type Value } from '../../../core/ir/value.ts';
import type { CallSite } from '../ir/details.ts';
import { METADATA } from '../ir/types.ts';
import * as C from './characters.ts';
import type { Cursor } from './cursor.ts';
import { readDebugIntrinsic } from './debug-record.ts';
import { readConvention, readReturnAttributes } from './header.ts';
import type { OperandReader } from './operands.ts';
import { TERMINATOR_OPS } from '../ir/opcodes.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';

const NO_BUNDLES: CallSite['bundles'] = [];

/** The minimum argument count of each intrinsic whose arguments passes read. */
const MIN_ARGUMENT_COUNTS: [RegExp, number][] = [
  [/^@llvm\.mem(cpy|move|set)\.p/, 4],
  [/^@llvm\.(assume$|lifetime\.|experimental\.noalias\.scope\.decl$)/, 1],
];

/** Reads `call`, `invoke` or `callbr` after its op, up to any labels. */
export function readCall(reader: OperandReader, op: Opcode, tail: CallSite['tail']): Instruction {
  const { cursor } = reader;
  const flags = reader.readFlags();
  const convention = readConvention(cursor);
  const returnAttributes = readReturnAttributes(cursor);
  const parsedType = reader.readType();
  const signature = parsedType.kind === 'function' ? parsedType : null;
  const operands = [reader.readValue(getCalleeType(reader, returnAttributes))];

  const [callee] = operands;
  if (callee.kind === 'constant' && callee.text.startsWith('@llvm.dbg.') && op === 'call') {
    const record = readDebugIntrinsic(reader, callee.text, () => ({ tail, attributes: readCallAttributes(cursor) }));
    if (record) return record;
  }

  const argumentAttributes: string[] = [];
  let forwardsVarargs = false;
  reader.readList(C.OPEN_PAREN, C.CLOSE_PAREN, () => {
    if (cursor.consumeWord('...')) forwardsVarargs = true;
    else operands.push(readArgument(reader, argumentAttributes));
  });
  if (callee.kind === 'constant' && callee.text.startsWith('@llvm.')) {
    const minArgumentCount = MIN_ARGUMENT_COUNTS.find(([pattern]) => pattern.test(callee.text))?.[1] ?? 0;
    if (argumentAttributes.length < minArgumentCount)
      cursor.fail(
        `${callee.text} has too few arguments: expected ${minArgumentCount}, got ${argumentAttributes.length}`,
      );
  }
  const attributes = readCallAttributes(cursor);
  const bundles = cursor.peekOnLine() === C.OPEN_BRACKET ? readBundles(reader, operands) : NO_BUNDLES;

  const call = new Instruction(op, signature ? signature.members[0] : parsedType, operands);
  call.flags = flags;
  call.detail = {
    tail,
    convention,
    returnAttributes,
    signature,
    argumentAttributes,
    forwardsVarargs,
    attributes,
    bundles,
  } satisfies CallSite;
  return call;
}

/** Reads one argument and appends its `attributes`. A value wrapped in metadata gets the attribute `metadata`. */
function readArgument(reader: OperandReader, attributes: string[]): Value {
  const type = reader.readType();
  if (type !== METADATA) {
    attributes.push(reader.readParameterAttributes());
    return reader.readValue(type);
  }
  const isNode = reader.cursor.peek() === C.BANG;
  attributes.push(isNode ? '' : 'metadata');
  if (!isNode) return reader.readTypedValue();
  const node = reader.cursor.readItem();
  if (node.startsWith('!DIArgList')) reader.cursor.fail('a DIArgList is only valid in a debug record');
  return new Constant(METADATA, node);
}

function getCalleeType(reader: OperandReader, returnAttributes: string): Type {
  const addressSpace = returnAttributes.includes('addrspace') && /addrspace\((\d+)/.exec(returnAttributes);
  return reader.types.getPointerType(addressSpace ? Number(addressSpace[1]) : 0);
}

function readCallAttributes(cursor: Cursor): string {
  let attributes = '';
  for (;;) {
    const first = cursor.peekOnLine();
    if (first !== C.HASH && first !== C.QUOTE && !C.isWordCharacter(first)) return attributes;
    const start = cursor.offset;
    const item = cursor.readItem();
    if (item === 'to' || TERMINATOR_OPS.has(item as Opcode) || ['call', 'tail', 'store'].includes(item)) {
      cursor.offset = start;
      return attributes;
    }
    attributes = attributes ? `${attributes} ${item}` : item;
  }
}

function readBundles(reader: OperandReader, operands: Value[]): CallSite['bundles'] {
  return reader.readList(C.OPEN_BRACKET, C.CLOSE_BRACKET, () => {
    const tag = reader.cursor.readString();
    const values = reader.readList(C.OPEN_PAREN, C.CLOSE_PAREN, () => operands.push(reader.readTypedValue()));
    return { tag, size: values.length };
  });
}
