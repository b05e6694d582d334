import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../../core/errors.ts';
import type { InputFile } from '../../format.ts';

/** Iterates over non-empty lines, stripping indentation, `>` quote markers and ANSI escape codes. */
export class LineReader {
  readonly file: InputFile;
  /** The current line. Empty at end of input. */
  text = '';
  /** The 1-based line number. */
  lineNumber: number;
  /** The byte offset of the current line. */
  offset = 0;
  #nextOffset = 0;
  readonly #terminatorByte: number;

  constructor(file: InputFile, firstLineNumber = 1) {
    this.file = file;
    this.lineNumber = firstLineNumber - 1;
    this.#terminatorByte = file.bytes.includes(10) ? 10 : 13;
    this.advance();
  }

  get isAtEnd(): boolean {
    return this.text === '';
  }

  advance(): void {
    const { bytes } = this.file;
    this.text = '';
    while (this.text === '' && this.#nextOffset < bytes.length) {
      const newlineOffset = bytes.indexOf(this.#terminatorByte, this.#nextOffset);
      const end = newlineOffset < 0 ? bytes.length : newlineOffset;
      const line = bytes.toString('utf8', this.#nextOffset, end).replaceAll('\u00a0', ' ');
      this.text = (line.includes('\x1b') ? stripVTControlCharacters(line) : line).trim();
      if (this.text.startsWith('>')) this.text = this.text.replace(/^[>\s]+/, '');
      this.offset = this.#nextOffset;
      this.#nextOffset = end + 1;
      this.lineNumber++;
    }
    if (this.isAtEnd) this.offset = bytes.length;
  }

  /** Consumes the current line if it matches `pattern`. */
  consumeMatch(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.text);
    if (match) this.advance();
    return match;
  }

  /** The current line without the backslash escaping that a log or crash report may have added. */
  get unescapedText(): string {
    return this.text.includes('\\"') ? this.text.replaceAll('\\"', '"').replaceAll('\\\\', '\\') : this.text;
  }

  /** Parses an ID or count. Throws at `line` if `value` exceeds HHVM's 64 bits. */
  parseInteger(value: string | number, line = this.lineNumber): number {
    if (Math.abs(Number(value)) < 2 ** 64) return Math.round(Number(value));
    throw this.createError('a number is too large for 64 bits', line);
  }

  createError(cause: string, line = this.lineNumber): InputError {
    const hint = 'Copy that part of the dump again, complete and without interleaved lines.';
    return new InputError({ file: this.file.name, line, cause, hint });
  }

  createSyntaxError(expected: string): InputError {
    return this.createError(
      `expected ${expected}, but ${this.isAtEnd ? 'the input ends' : `found "${this.text.slice(0, 80)}"`}`,
    );
  }
}
