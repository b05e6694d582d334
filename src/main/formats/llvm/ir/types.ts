import { getIntType, POINTER, Type, VOID } from '../../../core/ir/type.ts';
import { printName } from './names.ts';
import type { Overlay } from './overlay.ts';
import * as C from '../reader/characters.ts';
import type { Cursor } from '../reader/cursor.ts';
import { InstructionTemplateCache } from '../reader/instruction-templates.ts';

export const LABEL = new Type('label', 'label');
export const METADATA = new Type('metadata', 'metadata');
export const TOKEN = new Type('token', 'token');

const FLOAT_BITS = { half: 16, bfloat: 16, float: 32, double: 64, x86_fp80: 80, fp128: 128, ppc_fp128: 128 };
const KEYWORD_TYPES = new Map<string, Type>(
  [
    VOID,
    POINTER,
    LABEL,
    METADATA,
    TOKEN,
    new Type('other', 'x86_amx'),
    new Type('other', 'x86_mmx'),
    ...Object.entries(FLOAT_BITS).map(([text, bits]) => new Type('float', text, bits)),
  ].map((type) => [type.text, type]),
);

const MAX_NESTING = 256;
const NESTING_LIMIT_MESSAGE = `a type is nested deeper than the limit of ${MAX_NESTING}`;
/** LLVM's `IntegerType::MAX_INT_BITS`. */
const MAX_INTEGER_BITS = 1 << 23;
/** A non-struct type alias is expanded at each use, so nested aliases can grow exponentially. */
const MAX_ALIAS_LENGTH = 4096;
const LETTER_I = 0x69;

export function isPacked(struct: Type): boolean {
  return struct.kind === 'struct' && struct.size === 1;
}

export function isScalable(type: Type): boolean {
  return type.text.startsWith('<vscale');
}

export function isVariadic(signature: Type): boolean {
  return signature.text.endsWith('...)');
}

export function isAtTypeStart(cursor: Cursor): boolean {
  const first = cursor.peek();
  if (first === C.PERCENT || first === C.OPEN_BRACE || first === C.OPEN_BRACKET || first === C.LESS) return true;
  if (first === LETTER_I && C.isDigit(cursor.text.charCodeAt(cursor.offset + 1))) return true;
  const word = cursor.peekWord();
  return KEYWORD_TYPES.has(word) || word === 'target';
}

/** Parses and interns the types of one module. Typed pointers are read as `ptr`, as LLVM reads them. */
export class TypeTable {
  /** Owned by the type table because templates reference its interned types and have the same lifetime. */
  readonly templates = new InstructionTemplateCache();
  readonly #overlay: Overlay;
  readonly #interned = new Map<string, Type>();
  readonly #depths = new Map<Type, number>();
  #nesting = 0;

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
  }

  parse(cursor: Cursor): Type {
    let type = this.#parseBaseType(cursor);
    for (;;) {
      const next = cursor.peekOnLine();
      if (next === C.OPEN_PAREN) type = this.#parseSignature(cursor, type);
      else if (next === C.STAR && cursor.consume(C.STAR)) type = POINTER;
      else if (next !== 0x61 || !cursor.consumeWord('addrspace')) return type;
      else {
        type = this.getPointerType(parseAddressSpace(cursor));
        cursor.consume(C.STAR);
      }
    }
  }

  getPointerType(addressSpace: number): Type {
    return addressSpace === 0 ? POINTER : this.#intern(`ptr addrspace(${addressSpace})`, 'pointer', addressSpace, []);
  }

  /** Returns `element`, or a vector of `element` with the same length if `referenceType` is a vector. */
  withElementType(referenceType: Type, element: Type): Type {
    return referenceType.kind === 'vector'
      ? this.#getVectorType(referenceType.size, element, isScalable(referenceType))
      : element;
  }

  getStructType(fields: readonly Type[], packed = false): Type {
    const braces = fields.length > 0 ? `{ ${fields.map((field) => field.text).join(', ')} }` : '{}';
    return this.#intern(packed ? `<${braces}>` : braces, 'struct', Number(packed), fields);
  }

  getFunctionType(result: Type, parameters: readonly Type[], variadic = false): Type {
    const list = [...parameters.map((parameter) => parameter.text), ...(variadic ? ['...'] : [])];
    return this.#intern(`${result.text} (${list.join(', ')})`, 'function', 0, [result, ...parameters]);
  }

  #getVectorType(length: number, element: Type, scalable: boolean): Type {
    return this.#intern(`<${scalable ? 'vscale x ' : ''}${length} x ${element.text}>`, 'vector', length, [element]);
  }

  #intern(text: string, kind: Type['kind'], size: number, members: readonly Type[]): Type {
    let type = this.#interned.get(text);
    if (!type) this.#interned.set(text, (type = new Type(kind, text, size, members)));
    return type;
  }

  #parseBaseType(cursor: Cursor): Type {
    const first = cursor.peek();
    if (first === LETTER_I && C.isDigit(cursor.text.charCodeAt(cursor.offset + 1))) {
      cursor.offset++;
      const bits = cursor.readNumber();
      if (bits < 1 || bits > MAX_INTEGER_BITS) cursor.fail(`an integer must have 1 to ${MAX_INTEGER_BITS} bits`);
      return getIntType(bits);
    }
    if (cursor.consumeWord('ptr')) return POINTER;
    if (first === C.PERCENT) return this.#parseNamed(cursor);
    if (!C.isWordCharacter(first)) return this.#parseNested(cursor, () => this.#parseComposite(cursor));
    const start = cursor.offset;
    const word = cursor.readWord();
    if (word === 'target') return this.#intern(`target${cursor.readItem()}`, 'other', 0, []);
    const type = KEYWORD_TYPES.get(word);
    if (type) return type;
    cursor.offset = start;
    return cursor.failExpected('a type');
  }

  #parseNested<T>(cursor: Cursor, parse: () => T): T {
    try {
      if (++this.#nesting > MAX_NESTING) cursor.fail(NESTING_LIMIT_MESSAGE);
      return parse();
    } finally {
      this.#nesting--;
    }
  }

  #parseComposite(cursor: Cursor): Type {
    if (cursor.peek() === C.OPEN_BRACE) return this.getStructType(this.#parseFields(cursor));
    const isArray = cursor.consume(C.OPEN_BRACKET);
    if (!isArray && !cursor.consume(C.LESS)) cursor.failExpected('a type');
    let type: Type;
    if (!isArray && cursor.peek() === C.OPEN_BRACE) {
      type = this.getStructType(this.#parseFields(cursor), true);
    } else {
      const scalable = cursor.consumeWord('vscale') && cursor.consumeWord('x');
      const length = cursor.readWord();
      cursor.expectWord('x');
      const element = this.parse(cursor);
      type = isArray
        ? this.#intern(`[${length} x ${element.text}]`, 'array', Number(length), [element])
        : this.#getVectorType(Number(length), element, scalable);
    }
    cursor.expect(isArray ? C.CLOSE_BRACKET : C.GREATER);
    return type;
  }

  #parseFields(cursor: Cursor): Type[] {
    const fields: Type[] = [];
    cursor.expect(C.OPEN_BRACE);
    if (cursor.consume(C.CLOSE_BRACE)) return fields;
    do fields.push(this.parse(cursor));
    while (cursor.consume(C.COMMA));
    cursor.expect(C.CLOSE_BRACE);
    return fields;
  }

  #parseSignature(cursor: Cursor, result: Type): Type {
    const parameters: Type[] = [];
    let variadic = false;
    cursor.expect(C.OPEN_PAREN);
    while (!cursor.consume(C.CLOSE_PAREN)) {
      if (cursor.consumeWord('...')) variadic = true;
      else parameters.push(this.#parseNested(cursor, () => this.parse(cursor)));
      cursor.consume(C.COMMA);
    }
    return this.getFunctionType(result, parameters, variadic);
  }

  #parseNamed(cursor: Cursor): Type {
    cursor.offset++;
    const name = cursor.readName();
    const text = `%${typeof name === 'number' ? name : printName(name)}`;
    let type = this.#interned.get(text);
    if (!type) this.#interned.set(text, (type = this.#parseNested(cursor, () => this.#parseDefinition(text, cursor))));
    return type;
  }

  #parseDefinition(text: string, useCursor: Cursor): Type {
    if (this.#overlay.source.isFragment && !this.#overlay.has(text)) return new Type('other', text);
    const cursor = this.#overlay.openCursor(text) ?? useCursor.fail(`the type ${text} is not defined`);
    cursor.skipItem();
    cursor.expect(C.EQUALS);
    cursor.expectWord('type');
    if (cursor.consumeWord('opaque')) return new Type('other', text);
    const start = cursor.offset;
    const packed = cursor.consume(C.LESS);
    const isStruct = cursor.peek() === C.OPEN_BRACE && !cursor.text.endsWith('*');
    const parseBody = (): Type => {
      cursor.offset = start;
      return this.parse(cursor);
    };
    if (isStruct)
      return new Type('struct', text, Number(packed), () => this.#checkNestingDepth(parseBody().members, cursor));
    const type = parseBody();
    if (type.text.length <= MAX_ALIAS_LENGTH) return type;
    return cursor.fail(`${text} expands to a type that is longer than the limit of ${MAX_ALIAS_LENGTH} characters`);
  }

  /** Rejects `members` that are recursive or exceed `MAX_NESTING` through named structs, so traversals terminate. */
  #checkNestingDepth(members: readonly Type[], cursor: Cursor): readonly Type[] {
    if (this.#computeNestingDepth(members, cursor) > MAX_NESTING) cursor.fail(NESTING_LIMIT_MESSAGE);
    return members;
  }

  #computeNestingDepth(members: readonly Type[], cursor: Cursor): number {
    return members.reduce((maxDepth, member) => {
      const depth =
        this.#depths.get(member) ??
        this.#parseNested(cursor, () => 1 + this.#computeNestingDepth(member.members, cursor));
      this.#depths.set(member, depth);
      return Math.max(maxDepth, depth);
    }, 0);
  }
}

/** Parses the `(N)` after `addrspace`. The symbolic address spaces "A", "G" and "P" are treated as 0. */
function parseAddressSpace(cursor: Cursor): number {
  return Number(/\d+/.exec(cursor.readItem())?.[0] ?? 0);
}
