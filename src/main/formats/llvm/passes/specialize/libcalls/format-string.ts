import type { Value } from '../../../../../core/ir/value.ts';
import { unescapeBytes } from '../../../ir/names.ts';
import type { LlvmModule } from '../../../module.ts';

export interface NumberField {
  /** The minimum number of characters, with the sign. */
  width: number;
  padding: 'zeros' | 'spaces';
}

export interface IntegerConversion extends NumberField {
  kind: 'integer';
  specifier: 'd' | 'u' | 'x' | 'X';
  bits: 32 | 64;
}

/** `%f` is fixed and `%g` is general. */
export interface FloatConversion extends NumberField {
  kind: 'fixed' | 'general';
  precision: number;
}

/** A part of a format string. A literal is a byte range of the string. */
export type FormatPiece =
  | { kind: 'literal'; offset: number; length: number }
  | { kind: 'string' }
  | { kind: 'character' }
  | IntegerConversion
  | FloatConversion;

/** The IR that formats piece N of `%format`, whose argument is `%value.N`. */
export interface PieceCode {
  /** Distinguishes the piece in a helper's name. */
  key: string;
  /** Null for a literal. */
  argumentType: string | null;
  /** Computes `%length.N`. */
  measure: string;
  /** Writes `%length.N` bytes at `%output.N`. */
  write: string;
  /** Executed instructions, for typical arguments. */
  libraryInstructions: number;
  inlineInstructions: number;
  codeGrowth: number;
}

/** Text, `%%`, `%s`, `%c`, an integer conversion, `%f` with up to 15 decimals, or `%g`. */
const FORMAT_PIECE =
  /([^%]+)|%(%)|%([sc])|%(0?)([1-9]\d?)?(?:(ll?|[zjt])?([diuxX])|(?:\.(1[0-5]|\d))?l?f|(?:\.(\d\d?))?l?(g))/gy;
const DEFAULT_PRECISION = 6;

/** Returns null unless `format` is a constant string that has only the pieces of `FormatPiece`. */
export function parseFormatString(module: LlvmModule, format: Value): FormatPiece[] | null {
  const text = format.kind === 'constant' ? readConstantString(module, format.text) : null;
  const matches = [...(text ?? '').matchAll(FORMAT_PIECE)];
  if (!text || matches.reduce((length, [piece]) => length + piece.length, 0) < text.length) return null;
  return matches.map(toFormatPiece);
}

function toFormatPiece(match: RegExpExecArray): FormatPiece {
  const [, literal, percent, textSpecifier, zeroFlag, width, lengthModifier, specifier, decimals, digits, general] =
    match;
  if (literal || percent) return { kind: 'literal', offset: match.index, length: (literal || percent).length };
  if (textSpecifier) return { kind: textSpecifier === 's' ? 'string' : 'character' };
  const field: NumberField = { width: Number(width || 0), padding: zeroFlag ? 'zeros' : 'spaces' };
  if (!specifier)
    return {
      kind: general ? 'general' : 'fixed',
      precision: Number(decimals || digits || DEFAULT_PRECISION),
      ...field,
    };
  return {
    kind: 'integer',
    specifier: specifier.replace('i', 'd') as IntegerConversion['specifier'],
    bits: lengthModifier ? 64 : 32,
    ...field,
  };
}

/** Returns the bytes before the first NUL, as Latin-1. */
function readConstantString({ symbols }: LlvmModule, symbol: string): string | null {
  const variable = symbol.startsWith('@') ? symbols.getVariable(symbol) : null;
  if (!variable?.initializer?.startsWith('c"') || symbols.isInterposable(symbol)) return null;
  if (!variable.qualifiers.includes('constant') || variable.qualifiers.includes('externally_initialized')) return null;
  const bytes = unescapeBytes(variable.initializer.slice(2, -1));
  return bytes.includes('\0') ? bytes.slice(0, bytes.indexOf('\0')) : null;
}
