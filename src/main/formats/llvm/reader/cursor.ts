import { InputError } from '../../../core/errors.ts';
import { toCanonicalName } from '../ir/names.ts';
import * as C from './characters.ts';

/** Maps an `offset` in a cursor's text to a location in the input file. */
export type Locator = (offset: number) => { file?: string; line?: number };

export const VERIFY_HINT = 'Check the file with `opt -passes=verify`; Hotbench reads the IR of LLVM 19 to 22.';

const NO_LOCATION: Locator = () => ({});

/** A tokenizer for IR text. Methods skip leading whitespace and comments. */
export class Cursor {
  readonly text: string;
  offset = 0;
  readonly #locate: Locator;

  constructor(text: string, locate = NO_LOCATION) {
    this.text = text;
    this.#locate = locate;
  }

  fail(cause: string, offset = this.offset, hint = VERIFY_HINT): never {
    throw new InputError({ ...this.#locate(offset), cause, hint });
  }

  failExpected(description: string): never {
    const isAtEnd = this.peek() === C.END;
    const excerpt = this.text.slice(this.offset, this.offset + 30).split('\n')[0];
    const actual = isAtEnd ? 'end of input' : `"${Buffer.from(excerpt, 'latin1').toString()}"`;
    this.fail(`expected ${description} but found ${actual}`);
  }

  /** Returns the first character of the next token. */
  peek(): number {
    const { text } = this;
    for (let offset = this.offset; offset < text.length; offset++) {
      const character = text.charCodeAt(offset);
      if (character <= C.SPACE) continue;
      if (character === C.SEMICOLON) {
        while (offset < text.length && text.charCodeAt(offset) !== C.NEWLINE) offset++;
      } else if (character === C.SLASH && text.charCodeAt(offset + 1) === C.STAR) {
        offset = this.#findOrEnd('*/', offset + 2) + 1;
      } else {
        this.offset = offset;
        return character;
      }
    }
    this.offset = text.length;
    return C.END;
  }

  /** Returns the next non-space character on the current line, or the newline. Does not advance the cursor. */
  peekOnLine(): number {
    let offset = this.offset;
    while (offset < this.text.length) {
      const character = this.text.charCodeAt(offset++);
      if (character > C.SPACE || character === C.NEWLINE) return character;
    }
    return C.END;
  }

  consume(character: number): boolean {
    if (this.peek() !== character) return false;
    this.offset++;
    return true;
  }

  expect(character: number): void {
    if (!this.consume(character)) this.failExpected(`"${String.fromCharCode(character)}"`);
  }

  /** Consumes a match of the sticky `pattern` at the current offset. */
  consumePattern(pattern: RegExp): boolean {
    pattern.lastIndex = this.offset;
    if (!pattern.test(this.text)) return false;
    this.offset = pattern.lastIndex;
    return true;
  }

  /** Consumes a list separator, but not the comma that starts the metadata attachments. */
  consumeListComma(): boolean {
    const start = this.offset;
    if (this.consume(C.COMMA) && this.peek() !== C.BANG) return true;
    this.offset = start;
    return false;
  }

  /** Returns the offset of the first non-word character at or after `start`. */
  findWordEnd(start: number): number {
    const { text } = this;
    let end = start;
    while (end < text.length && C.isWordCharacter(text.charCodeAt(end))) end++;
    return end;
  }

  /** Returns '' if the next token is not a word. */
  peekWord(): string {
    this.peek();
    return this.text.slice(this.offset, this.findWordEnd(this.offset));
  }

  readWord(): string {
    const word = this.peekWord();
    this.offset += word.length;
    return word;
  }

  consumeWord(word: string): boolean {
    if (this.peek() !== word.charCodeAt(0) || !this.text.startsWith(word, this.offset)) return false;
    if (this.findWordEnd(this.offset + word.length) !== this.offset + word.length) return false;
    this.offset += word.length;
    return true;
  }

  expectWord(word: string): void {
    if (!this.consumeWord(word)) this.failExpected(`"${word}"`);
  }

  readNumber(): number {
    if (!C.isDigit(this.peek())) this.failExpected('a number');
    const { text } = this;
    let value = 0;
    for (; this.offset < text.length && C.isDigit(text.charCodeAt(this.offset)); this.offset++) {
      value = value * 10 + text.charCodeAt(this.offset) - C.ZERO;
    }
    return value;
  }

  /** Returns the content of a string literal without unescaping it. */
  readString(): string {
    this.expect(C.QUOTE);
    const start = this.offset;
    this.offset = this.#findOrEnd('"', start) + 1;
    return this.text.slice(start, this.offset - 1);
  }

  /** Reads the number or name after a sigil. Names are canonicalized. */
  readName(): string | number {
    const first = this.text.charCodeAt(this.offset);
    if (C.isDigit(first)) return this.readNumber();
    if (first === C.QUOTE) return toCanonicalName(this.readString());
    return C.isWordCharacter(first) ? this.readWord() : this.failExpected('a name');
  }

  /** Skips from an opening bracket of any kind past its matching closing bracket. */
  skipBrackets(): void {
    let depth = 0;
    do {
      const character = this.peek();
      if (character === C.END) this.fail('a closing bracket is missing');
      this.offset = character === C.QUOTE ? this.#findOrEnd('"', this.offset + 1) + 1 : this.offset + 1;
      depth += getBracketDepthChange(character);
    } while (depth > 0);
  }

  /** Skips a word, string, `#N` or `!N`, including an adjacent `(...)`, `{...}` or `="..."`. */
  skipItem(): void {
    const first = this.peek();
    if (getBracketDepthChange(first) > 0) return this.skipBrackets();
    const start = this.offset;
    if (first === C.BANG || first === C.HASH || first === C.AT || first === C.PERCENT) this.offset++;
    this.offset = this.findWordEnd(this.offset);
    if (this.#getCurrentCharacter() === C.QUOTE) this.readString();
    const next = this.#getCurrentCharacter();
    if (next === C.OPEN_PAREN || (next === C.OPEN_BRACE && first === C.BANG && this.offset === start + 1))
      this.skipBrackets();
    else if (first === C.QUOTE && this.peekOnLine() === C.EQUALS && this.consume(C.EQUALS)) this.readString();
    if (this.offset === start) this.failExpected('a word');
  }

  /** Returns the text that `skipItem` skips. */
  readItem(): string {
    this.peek();
    const start = this.offset;
    this.skipItem();
    return this.text.slice(start, this.offset);
  }

  #getCurrentCharacter(): number {
    return this.offset < this.text.length ? this.text.charCodeAt(this.offset) : C.END;
  }

  #findOrEnd(needle: string, from: number): number {
    const index = this.text.indexOf(needle, from);
    return index < 0 ? this.text.length : index;
  }
}

function getBracketDepthChange(character: number): number {
  switch (character) {
    case C.OPEN_PAREN:
    case C.OPEN_BRACKET:
    case C.OPEN_BRACE:
    case C.LESS:
      return 1;
    case C.CLOSE_PAREN:
    case C.CLOSE_BRACKET:
    case C.CLOSE_BRACE:
    case C.GREATER:
      return -1;
    default:
      return 0;
  }
}
