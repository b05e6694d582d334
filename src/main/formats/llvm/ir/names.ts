/**
 * IR text is decoded as Latin-1, one character per byte, to preserve arbitrary bytes. Names are stored in a canonical
 * form: without sigil or quotes, and with LLVM's escape sequences.
 */
const BARE_NAME = /^[-a-zA-Z$._][-\w$.]*$/;

/** `quoted` is the content of a quoted name, without the quotes. */
export function toCanonicalName(quoted: string): string {
  const name = escapeBytes(unescapeBytes(quoted));
  // Escape the first digit to distinguish the name "2" from the number 2.
  return /^\d+$/.test(name) ? `\\3${name}` : name;
}

/** Prints the canonical `name` without a sigil, quoting it if necessary. */
export function printName(name: string): string {
  return BARE_NAME.test(name) ? name : `"${name}"`;
}

/** Normalizes the quoting and escapes of `symbol`, which includes its sigil. */
export function toCanonicalSymbol(symbol: string): string {
  return symbol[1] === '"' ? symbol[0] + printName(toCanonicalName(symbol.slice(2, -1))) : symbol;
}

/** Returns the name used by `Module` and shown to users: without sigil or quotes, and with UTF-8 escapes decoded. */
export function toFunctionName(symbol: string): string {
  if (symbol[1] !== '"') return symbol.slice(1);
  const name = symbol.slice(2, -1);
  const decodedName = decodeString(name);
  return /^\d+$|[\\\ufffd]/.test(decodedName) ? name : decodedName;
}

export function toSymbol(name: string): string {
  if (BARE_NAME.test(name) || /^\d+$/.test(name)) return `@${name}`;
  return `@${printName(name.includes('\\') ? name : encodeString(name))}`;
}

/** Unescapes the `content` of a string literal and decodes it as UTF-8. */
export function decodeString(content: string): string {
  return /[^ -[\]-~]/.test(content) ? Buffer.from(unescapeBytes(content), 'latin1').toString() : content;
}

/** Encodes `text` as UTF-8 and escapes it for use in a string literal. */
export function encodeString(text: string): string {
  return escapeBytes(/[^ -~]/.test(text) ? Buffer.from(text).toString('latin1') : text);
}

export function unescapeBytes(content: string): string {
  return content.replace(/\\(\\|[0-9a-fA-F]{2})/g, (_, escape: string) =>
    escape === '\\' ? escape : String.fromCharCode(parseInt(escape, 16)),
  );
}

export function escapeBytes(bytes: string): string {
  return bytes.replace(
    /[^ -~]|["\\]/g,
    (byte) => `\\${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}
