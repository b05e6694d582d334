import type { Block } from '../../../core/ir/block.ts';
import type { Type } from '../../../core/ir/type.ts';
import { Constant, type Value } from '../../../core/ir/value.ts';
import { toCanonicalSymbol } from '../ir/names.ts';
import type { TypeTable } from '../ir/types.ts';
import * as C from './characters.ts';
import type { Cursor } from './cursor.ts';
import { CONSTANT_WORDS, FLAGS } from './keywords.ts';
import { Scope } from './scope.ts';
import { BINARY_OPS, CAST_OPS } from '../ir/opcodes.ts';

const SYMBOL_WRAPPERS = ['dso_local_equivalent', 'no_cfi'];
const EXPRESSION_WORDS = new Set([
  ...BINARY_OPS,
  ...CAST_OPS,
  ...'getelementptr blockaddress splat ptrauth extractelement insertelement shufflevector'.split(' '),
]);

/** Reads the types, values, labels and flags of instructions. */
export class OperandReader {
  readonly cursor: Cursor;
  readonly types: TypeTable;
  readonly scope: Scope;
  /** The start offset of each local name read since the array was last reset. */
  localNameOffsets: number[] = [];

  constructor(cursor: Cursor, types: TypeTable) {
    this.cursor = cursor;
    this.types = types;
    this.scope = new Scope(cursor);
  }

  readType(): Type {
    return this.types.parse(this.cursor);
  }

  readTypedValue(): Value {
    return this.readValue(this.readType());
  }

  /** Reads a comma, then a typed value. */
  readNextTypedValue(): Value {
    this.cursor.expect(C.COMMA);
    return this.readTypedValue();
  }

  readValue(type: Type): Value {
    const { cursor } = this;
    const first = cursor.peek();
    const start = cursor.offset;
    if (first === C.PERCENT) {
      this.localNameOffsets.push(++cursor.offset);
      return this.scope.getValue(cursor.readName(), type);
    }
    if (first === C.AT) {
      cursor.offset++;
      cursor.readName();
      return new Constant(type, toCanonicalSymbol(cursor.text.slice(start, cursor.offset)));
    }
    this.#skipConstant(first);
    return new Constant(type, cursor.text.slice(start, cursor.offset));
  }

  /** Reads `label %name`. */
  readLabel(): Block {
    this.cursor.expectWord('label');
    return this.readBlockName();
  }

  readBlockName(): Block {
    this.cursor.expect(C.PERCENT);
    this.localNameOffsets.push(this.cursor.offset);
    return this.scope.getBlock(this.cursor.readName());
  }

  /** Reads `[label %a, label %b]`. */
  readLabelList(): Block[] {
    return this.readList(C.OPEN_BRACKET, C.CLOSE_BRACKET, () => this.readLabel());
  }

  readList<T>(open: number, close: number, readItem: () => T): T[] {
    const items: T[] = [];
    this.cursor.expect(open);
    if (this.cursor.consume(close)) return items;
    do items.push(readItem());
    while (this.cursor.consume(C.COMMA));
    this.cursor.expect(close);
    return items;
  }

  readFlags(): string {
    const { cursor } = this;
    let flags = '';
    for (let word = cursor.peekWord(); word.length > 2 && FLAGS.has(word); word = cursor.peekWord()) {
      flags = flags ? `${flags} ${word}` : word;
      cursor.offset += word.length;
    }
    return flags;
  }

  /** Reads the attributes between an argument's type and its value, or a parameter's type and its name. */
  readParameterAttributes(): string {
    const { cursor } = this;
    cursor.peek();
    const start = cursor.offset;
    let end = start;
    for (let first = cursor.peek(); first === C.QUOTE || isLetter(first); first = cursor.peek()) {
      const word = cursor.peekWord();
      if (isConstantKeyword(word)) break;
      cursor.skipItem();
      if (word === 'align' && C.isDigit(cursor.peek())) cursor.readNumber();
      else if (cursor.peekOnLine() === C.OPEN_PAREN) cursor.skipBrackets();
      end = cursor.offset;
    }
    return cursor.text.slice(start, end).trimEnd();
  }

  #skipConstant(first: number): void {
    const { cursor } = this;
    if (first === C.PLUS) cursor.offset++;
    else if (!C.isWordCharacter(first)) return cursor.skipItem();
    const start = cursor.offset;
    cursor.offset = cursor.findWordEnd(start);
    if (!isLetter(first)) {
      if (cursor.text.charCodeAt(cursor.offset) === C.PLUS) cursor.offset = cursor.findWordEnd(cursor.offset + 1);
      return;
    }
    const word = cursor.text.slice(start, cursor.offset);
    if (CONSTANT_WORDS.has(word) || /^[us]0x/.test(word)) return;
    if (word === 'c') {
      cursor.readString();
    } else if (word === 'asm') {
      while (cursor.readWord());
      cursor.readString();
      cursor.expect(C.COMMA);
      cursor.readString();
    } else if (SYMBOL_WRAPPERS.includes(word)) {
      cursor.expect(C.AT);
      cursor.readName();
    } else if (EXPRESSION_WORDS.has(word)) {
      for (let flag = cursor.readWord(); flag; flag = cursor.readWord()) if (flag === 'inrange') cursor.skipBrackets();
      cursor.skipBrackets();
    } else {
      cursor.offset = start;
      cursor.failExpected('a value');
    }
  }
}

function isLetter(character: number): boolean {
  return character >= 0x61 && character <= 0x7a;
}

function isConstantKeyword(word: string): boolean {
  if (word === 'noundef' || word === 'nonnull') return false;
  const isSimple = CONSTANT_WORDS.has(word) || word === 'c' || /^[us]0x/.test(word);
  return isSimple || EXPRESSION_WORDS.has(word) || SYMBOL_WRAPPERS.includes(word);
}
