export type TypeKind =
  | 'void'
  | 'int'
  | 'float'
  | 'pointer'
  | 'vector'
  | 'array'
  | 'struct'
  | 'function'
  | 'label'
  | 'metadata'
  | 'token'
  | 'other';

/** Types are interned within a module, so `===` compares them. */
export class Type {
  readonly kind: TypeKind;
  readonly text: string;
  /** Bit width of an int or float, element count of an array or vector, or address space of a pointer. */
  readonly size: number;
  #members: readonly Type[] | (() => readonly Type[]);

  constructor(kind: TypeKind, text: string, size = 0, members: readonly Type[] | (() => readonly Type[]) = []) {
    this.kind = kind;
    this.text = text;
    this.size = size;
    this.#members = members;
  }

  /** Fields of a struct; the element of an array or vector; the result, then the parameters, of a function. */
  get members(): readonly Type[] {
    if (typeof this.#members === 'function') this.#members = this.#members();
    return this.#members;
  }
}

const intTypes = new Map<number, Type>();

export function getIntType(bits: number): Type {
  let type = intTypes.get(bits);
  if (!type) intTypes.set(bits, (type = new Type('int', `i${bits}`, bits)));
  return type;
}

export const VOID = new Type('void', 'void');
export const POINTER = new Type('pointer', 'ptr');
export const BOOL = getIntType(1);
