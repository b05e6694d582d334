/* Character codes. They are literals so that the bundler can inline them. */

export const NEWLINE = 0xa;
export const ESCAPE = 0x1b;
export const SPACE = 0x20;
export const BANG = 0x21;
export const QUOTE = 0x22;
export const HASH = 0x23;
export const PERCENT = 0x25;
export const OPEN_PAREN = 0x28;
export const CLOSE_PAREN = 0x29;
export const STAR = 0x2a;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const COLON = 0x3a;
export const SEMICOLON = 0x3b;
export const LESS = 0x3c;
export const EQUALS = 0x3d;
export const GREATER = 0x3e;
export const AT = 0x40;
export const OPEN_BRACKET = 0x5b;
export const CLOSE_BRACKET = 0x5d;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
/** Returned by `Cursor.peek` at the end of the text. */
export const END = -1;

const WORD_CHARACTERS = new Uint8Array(256).map((_, i) => Number(/[-\w$.\\]/.test(String.fromCharCode(i))));

export function isWordCharacter(character: number): boolean {
  return character > 0 && WORD_CHARACTERS[character] === 1;
}

export function isDigit(character: number): boolean {
  return character >= ZERO && character <= ZERO + 9;
}
