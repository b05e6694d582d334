const INITIAL_CAPACITY = 256;

/** Interns rows of 32-bit integers in typed arrays, which take a fraction of the memory of a `Map`. */
export class TupleTable {
  rowCount = 0;
  readonly #width: number;
  #values: Int32Array;
  /** An open-addressing hash table of row indexes plus one, at most half full. */
  #slots = new Int32Array(2 * INITIAL_CAPACITY);

  constructor(width: number) {
    this.#width = width;
    this.#values = new Int32Array(width * INITIAL_CAPACITY);
  }

  /** Returns the index of `row`, which is appended if it is new. */
  intern(...row: number[]): number {
    if (2 * this.rowCount === this.#slots.length) this.#grow();
    const width = this.#width;
    const values = this.#values;
    const slots = this.#slots;
    const start = this.rowCount * width;
    for (let column = 0; column < width; column++) values[start + column] = row[column];
    for (let slot = this.#hashRow(this.rowCount); ; slot = (slot + 1) & (slots.length - 1)) {
      if (slots[slot] === 0) return (slots[slot] = ++this.rowCount) - 1;
      const index = slots[slot] - 1;
      let column = 0;
      while (column < width && values[index * width + column] === values[start + column]) column++;
      if (column === width) return index;
    }
  }

  copyColumn(column: number): Int32Array {
    const result = new Int32Array(this.rowCount);
    for (let index = 0; index < result.length; index++) result[index] = this.#values[index * this.#width + column];
    return result;
  }

  #hashRow(index: number): number {
    let hash = 0;
    for (let offset = index * this.#width, end = offset + this.#width; offset < end; offset++) {
      hash = Math.imul(hash ^ this.#values[offset], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash & (this.#slots.length - 1);
  }

  #grow(): void {
    const values = new Int32Array(2 * this.#values.length);
    values.set(this.#values);
    this.#values = values;
    const slots = (this.#slots = new Int32Array(2 * this.#slots.length));
    for (let index = 0; index < this.rowCount; index++) {
      let slot = this.#hashRow(index);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = index + 1;
    }
  }
}
