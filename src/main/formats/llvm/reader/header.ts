import { Argument } from '../../../core/ir/value.ts';
import type { Header } from '../ir/details.ts';
import { toCanonicalSymbol } from '../ir/names.ts';
import { isAtTypeStart } from '../ir/types.ts';
import * as C from './characters.ts';
import type { Cursor } from './cursor.ts';
import { isConvention, LINKAGE_WORDS } from './keywords.ts';
import type { OperandReader } from './operands.ts';

/** A `define` or `declare` up to its body. */
export interface Signature {
  symbol: string;
  isDefinition: boolean;
  header: Header;
  parameters: Argument[];
}

export function readSignature(reader: OperandReader): Signature {
  const { cursor } = reader;
  const isDefinition = cursor.consumeWord('define');
  if (!isDefinition) cursor.expectWord('declare');
  let attachments = readAttachments(cursor);
  const linkageWords: string[] = [];
  while (LINKAGE_WORDS.has(cursor.peekWord())) linkageWords.push(cursor.readWord());
  const convention = readConvention(cursor);
  const returnAttributes = readReturnAttributes(cursor);
  const returnType = reader.readType();
  cursor.expect(C.AT);
  const nameStart = cursor.offset - 1;
  cursor.readName();
  const symbol = toCanonicalSymbol(cursor.text.slice(nameStart, cursor.offset));

  const parameterList = reader.readList(C.OPEN_PAREN, C.CLOSE_PAREN, () =>
    cursor.consumeWord('...') ? null : readParameter(reader),
  );
  const parameters = parameterList.filter((parameter) => parameter !== null);
  const attributes = readFunctionAttributes(reader);
  attachments += readAttachments(cursor);
  const header: Header = {
    linkage: linkageWords.join(' '),
    convention,
    returnAttributes,
    returnType,
    variadic: parameters.length < parameterList.length,
    attributes,
    attachments,
    useListOrders: [],
  };
  return { symbol, isDefinition, header, parameters };
}

export function readConvention(cursor: Cursor): string {
  if (isAtTypeStart(cursor) || !isConvention(cursor.peekWord())) return '';
  const word = cursor.readItem();
  return word === 'cc' ? `cc ${cursor.readNumber()}` : word;
}

export function readReturnAttributes(cursor: Cursor): string {
  cursor.peek();
  const start = cursor.offset;
  let end = start;
  for (; !isAtTypeStart(cursor); end = cursor.offset) cursor.skipItem();
  return cursor.text.slice(start, end);
}

function readParameter(reader: OperandReader): Argument {
  const parameter = new Argument(reader.readType());
  parameter.attributes = reader.readParameterAttributes();
  reader.scope.defineValue(parameter, reader.cursor.consume(C.PERCENT) ? reader.cursor.readName() : null);
  return parameter;
}

function readFunctionAttributes(reader: OperandReader): string {
  const { cursor } = reader;
  let next = cursor.peek();
  const start = cursor.offset;
  let end = start;
  for (; next !== C.OPEN_BRACE && next !== C.BANG && next !== C.END; next = cursor.peek()) {
    if (['personality', 'prefix', 'prologue'].some((word) => cursor.consumeWord(word))) reader.readTypedValue();
    else cursor.skipItem();
    end = cursor.offset;
  }
  return cursor.text.slice(start, end);
}

function readAttachments(cursor: Cursor): string {
  let attachments = '';
  while (cursor.peek() === C.BANG) attachments += `, ${cursor.readItem()} ${cursor.readItem()}`;
  return attachments;
}
