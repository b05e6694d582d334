import type { Type } from '../../../core/ir/type.ts';
import { isPacked, isScalable } from './types.ts';

const DEFAULTS = 'e-p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0';

interface StructLayout {
  offsets: number[];
  size: number;
  alignment: number;
}

/** Sizes and offsets are in bytes, and NaN for types without a fixed size. */
export class DataLayout {
  readonly isLittleEndian: boolean;
  /** The values of each specification in bits, keyed by its prefix: `i64`, `p0`. */
  readonly #specs = new Map<string, number[]>();
  readonly #structs = new Map<Type, StructLayout>();

  /** `text` is the `target datalayout` string. */
  constructor(text: string) {
    for (const spec of `${DEFAULTS}-${text}`.split('-')) {
      const [name, ...numbers] = spec.split(':');
      this.#specs.set(name === 'p' ? 'p0' : name, numbers.map(Number));
    }
    this.isLittleEndian = !this.#specs.has('E');
  }

  /** Returns the bit width of `getelementptr` offsets for the type `pointer`. */
  getIndexBits(pointer: Type): number {
    const spec = this.#getPointerSpec(pointer);
    return spec[3] ?? spec[0];
  }

  /** Returns the number of bytes that a load or store of `type` accesses. */
  getStoreSize(type: Type): number {
    if (type.kind === 'struct') return this.#getStructLayout(type).size;
    if (type.kind === 'array') return type.size * this.getAllocationSize(type.members[0]);
    return Math.ceil(this.#getSizeInBits(type) / 8);
  }

  /** Returns the array stride of `type`, including padding. */
  getAllocationSize(type: Type): number {
    return roundUp(this.getStoreSize(type), this.getAlignment(type));
  }

  getFieldOffset(struct: Type, index: number): number {
    return this.#getStructLayout(struct).offsets[index] ?? NaN;
  }

  getAlignment(type: Type): number {
    if (type.kind === 'array') return this.getAlignment(type.members[0]);
    if (type.kind === 'struct') return this.#getStructLayout(type).alignment;
    if (type.kind === 'pointer') return this.#getPointerSpec(type)[1] / 8;
    const bits = this.#getSizeInBits(type);
    const spec = type.kind === 'int' ? this.#getIntSpec(bits) : this.#specs.get(`${type.kind[0]}${bits}`);
    return spec ? spec[0] / 8 : 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));
  }

  #getSizeInBits(type: Type): number {
    if (type.kind === 'int' || type.kind === 'float') return type.size;
    if (type.kind === 'pointer') return this.#getPointerSpec(type)[0];
    return type.kind === 'vector' && !isScalable(type) ? type.size * this.#getSizeInBits(type.members[0]) : NaN;
  }

  #getPointerSpec(pointer: Type): number[] {
    return this.#specs.get(`p${pointer.size}`) ?? this.#specs.get('p0') ?? [];
  }

  /** Returns the specification of the narrowest integer of at least `bits` bits, or else of the widest integer. */
  #getIntSpec(bits: number): number[] | undefined {
    const exact = this.#specs.get(`i${bits}`);
    if (exact) return exact;
    const widths = [...this.#specs.keys()].filter((name) => /^i\d+$/.test(name)).map((name) => Number(name.slice(1)));
    widths.sort((a, b) => a - b);
    return this.#specs.get(`i${widths.find((width) => width > bits) ?? widths.at(-1)}`);
  }

  #getStructLayout(type: Type): StructLayout {
    let layout = this.#structs.get(type);
    if (layout) return layout;
    layout = { offsets: [], size: 0, alignment: 1 };
    for (const field of type.members) {
      const alignment = isPacked(type) ? 1 : this.getAlignment(field);
      const offset = roundUp(layout.size, alignment);
      layout.offsets.push(offset);
      layout.size = offset + this.getAllocationSize(field);
      layout.alignment = Math.max(layout.alignment, alignment);
    }
    layout.size = roundUp(layout.size, layout.alignment);
    if (!isPacked(type)) layout.alignment = Math.max(layout.alignment, (this.#specs.get('a')?.[0] ?? 0) / 8);
    this.#structs.set(type, layout);
    return layout;
  }
}

function roundUp(size: number, alignment: number): number {
  return Math.ceil(size / alignment) * alignment;
}
