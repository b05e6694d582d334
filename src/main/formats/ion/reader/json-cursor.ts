const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Serializing a more deeply nested value would overflow the stack. */
export const MAX_NESTING = 256;

/** The half-open byte range [`start`, `end`). */
export interface Span {
  start: number;
  end: number;
}

/** The input is truncated or is not valid JSON. */
export class JsonSyntaxError extends Error {}

export class JsonNestingError extends Error {}

/** Scans the structure of a JSON text without allocating its values. */
export class JsonCursor {
  readonly #bytes: Buffer;
  offset: number;

  constructor(bytes: Buffer, offset: number) {
    this.#bytes = bytes;
    this.offset = offset;
  }

  /** Calls `visit` with each key of an object. `visit` must consume the value. */
  forEachMember(visit: (key: string) => void): void {
    this.#readSequence(OPEN_OBJECT, CLOSE_OBJECT, () => {
      const key = this.readString();
      this.#expectByte(COLON);
      visit(key);
    });
  }

  /** Calls `visit` for each element of an array. `visit` must consume the element. */
  forEachElement(visit: () => void): void {
    this.#readSequence(OPEN_ARRAY, CLOSE_ARRAY, visit);
  }

  readString(): string {
    this.#expectByte(QUOTE);
    const start = this.offset;
    this.offset = findStringEnd(this.#bytes, start);
    if (this.offset > this.#bytes.length) throw new JsonSyntaxError();
    return decodeString(this.#bytes.toString('utf8', start, this.offset - 1));
  }

  /** Skips one value of any type and returns its byte range. */
  skipValue(): Span {
    const bytes = this.#bytes;
    const firstByte = this.#peekByte();
    const start = this.offset;
    if (firstByte === OPEN_OBJECT || firstByte === OPEN_ARRAY) this.offset = findContainerEnd(bytes, start);
    else if (firstByte === QUOTE) this.offset = findStringEnd(bytes, start + 1);
    else while (bytes[this.offset] > SPACE && !isDelimiter(bytes[this.offset])) this.offset++;
    if (this.offset === start || this.offset > bytes.length) throw new JsonSyntaxError();
    return { start, end: this.offset };
  }

  #readSequence(open: number, close: number, visit: () => void): void {
    this.#expectByte(open);
    if (this.#peekByte() !== close) {
      for (visit(); this.#peekByte() === COMMA; visit()) this.offset++;
    }
    this.#expectByte(close);
  }

  #expectByte(byte: number): void {
    if (this.#peekByte() !== byte) throw new JsonSyntaxError();
    this.offset++;
  }

  #peekByte(): number {
    while (this.#bytes[this.offset] <= SPACE) this.offset++;
    return this.#bytes[this.offset];
  }
}

/** Returns `body` unchanged if it has invalid escapes: SpiderMonkey writes some strings unescaped. */
export function decodeString(body: string): string {
  if (!body.includes('\\')) return body;
  try {
    return JSON.parse(`"${body}"`) as string;
  } catch {
    return body;
  }
}

function isDelimiter(byte: number): boolean {
  return byte === COMMA || byte === COLON || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY;
}

/** Returns the offset after the closing quote. Like `findContainerEnd`, returns `bytes.length + 1` if truncated. */
function findStringEnd(bytes: Buffer, startOffset: number): number {
  const { length } = bytes;
  for (let offset = startOffset; offset < length;) {
    const byte = bytes[offset++];
    if (byte === BACKSLASH) offset++;
    if (byte !== QUOTE) continue;
    // A quote that is not followed by a delimiter is an unescaped quote inside the string.
    let nextOffset = offset;
    while (nextOffset < length && bytes[nextOffset] <= SPACE) nextOffset++;
    if (nextOffset === length || isDelimiter(bytes[nextOffset])) return offset;
  }
  return length + 1;
}

function findContainerEnd(bytes: Buffer, startOffset: number): number {
  const { length } = bytes;
  let depth = 0;
  for (let offset = startOffset; offset < length;) {
    const byte = bytes[offset++];
    if (byte === QUOTE) offset = findStringEnd(bytes, offset);
    else if (byte < OPEN_ARRAY) continue;
    else if ((byte === OPEN_ARRAY || byte === OPEN_OBJECT) && ++depth > MAX_NESTING) throw new JsonNestingError();
    else if ((byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) && --depth === 0) return offset;
  }
  return length + 1;
}
