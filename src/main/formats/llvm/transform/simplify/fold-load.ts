import { decomposeAddress } from '../../analysis/address.ts';
import { makeIntConstant } from '../../ir/constants.ts';
import type { LlvmModule } from '../../module.ts';
import * as C from '../../reader/characters.ts';
import { Cursor } from '../../reader/cursor.ts';
import { OperandReader } from '../../reader/operands.ts';
import type { GlobalVariable } from '../../ir/symbols.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType, type Type } from '../../../../core/ir/type.ts';
import { Constant, type Value } from '../../../../core/ir/value.ts';

const initializers = new WeakMap<GlobalVariable, Constant>();
const parsedMembers = new WeakMap<Constant, readonly Value[]>();

/** Folds a load that covers exactly one integer, float or pointer element of a constant global. */
export function foldLoad(load: Instruction, [pointer]: readonly Value[], module: LlvmModule): Value | null {
  let root = pointer;
  if (root.kind === 'instruction' && root.op === 'getelementptr') root = root.operands[0];
  if (root.kind !== 'constant' || load.flags !== '' || !['int', 'float', 'pointer'].includes(load.type.kind))
    return null;
  const { base, offset } = decomposeAddress(module, pointer);
  const variable = base.kind === 'constant' && base.text[0] === '@' ? module.symbols.getVariable(base.text) : null;
  if (base.kind !== 'constant' || !variable?.initializer || !variable.qualifiers.includes('constant')) return null;
  if (variable.qualifiers.includes('externally_initialized') || module.symbols.isInterposable(base.text)) return null;
  const initializer = initializers.get(variable) ?? new Constant(variable.type, variable.initializer);
  initializers.set(variable, initializer);
  return findElementAtOffset(module, initializer, offset, load.type);
}

function findElementAtOffset(
  module: LlvmModule,
  initializer: Constant,
  startOffset: number,
  expectedType: Type,
): Value | null {
  const { layout } = module;
  let element: Value | undefined = initializer;
  let offset = startOffset;
  while (
    element?.kind === 'constant' &&
    offset >= 0 &&
    offset + layout.getStoreSize(expectedType) <= layout.getStoreSize(element.type)
  ) {
    const type: Type = element.type;
    if (type === expectedType) return element;
    if (type.kind !== 'struct' && type.kind !== 'array') return null;
    const stride = type.kind === 'array' ? layout.getAllocationSize(type.members[0]) : 0;
    const index: number = stride
      ? Math.floor(offset / stride)
      : type.members.findLastIndex((_, field) => layout.getFieldOffset(type, field) <= offset);
    offset -= stride ? index * stride : layout.getFieldOffset(type, index);
    element = getAggregateElement(module, element, index);
  }
  return null;
}

/** Returns element `index` of the constant struct or array `aggregate`. */
export function getAggregateElement(module: LlvmModule, aggregate: Constant, index: number): Value | undefined {
  const { text } = aggregate;
  const type = aggregate.type.members[aggregate.type.kind === 'struct' ? index : 0];
  if (text === 'poison' || text === 'undef') return new Constant(type, text);
  if (text === 'zeroinitializer') {
    return type.kind === 'int' ? makeIntConstant(type, 0) : new Constant(type, type.kind === 'pointer' ? 'null' : text);
  }
  const members = parsedMembers.get(aggregate) ?? parseMembers(module, text);
  parsedMembers.set(aggregate, members);
  return members[index];
}

function parseMembers(module: LlvmModule, text: string): Value[] {
  if (text.startsWith('c"')) {
    const characters = text.slice(2, -1).match(/\\[\da-f]{2}|\\\\|./gis) ?? [];
    const getCharCode = (token: string): number =>
      token.length === 3 ? parseInt(token.slice(1), 16) : token.charCodeAt(0);
    return characters.map((token) => makeIntConstant(getIntType(8), getCharCode(token)));
  }
  const reader = new OperandReader(new Cursor(text), module.types);
  reader.cursor.consume(C.LESS);
  const open = reader.cursor.peek();
  if (open !== C.OPEN_BRACE && open !== C.OPEN_BRACKET) return [];
  return reader.readList(open, open === C.OPEN_BRACE ? C.CLOSE_BRACE : C.CLOSE_BRACKET, () => reader.readTypedValue());
}
