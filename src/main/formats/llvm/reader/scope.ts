import { Block } from '../../../core/ir/block.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Type } from '../../../core/ir/type.ts';
import { Argument, type Named } from '../../../core/ir/value.ts';
import type { Cursor } from './cursor.ts';

export type LocalName = string | number;

type Definition = Instruction | Argument;

/** A placeholder for a value that is used before its definition. */
class ForwardReference extends Argument {
  readonly key: LocalName;
  readonly offset: number;

  constructor(type: Type, key: LocalName, offset: number) {
    super(type);
    this.key = key;
    this.offset = offset;
  }
}

/** A map that stores numeric keys, which are nearly dense, in an array. */
class LocalMap<T> {
  readonly #numbered: (T | undefined)[] = [];
  readonly #named = new Map<string, T>();

  get(key: LocalName): T | undefined {
    if (typeof key === 'string') return this.#named.get(key);
    return key < this.#numbered.length ? this.#numbered[key] : undefined;
  }

  set(key: LocalName, value: T): void {
    if (typeof key === 'string') this.#named.set(key, value);
    else this.#numbered[key] = value;
  }
}

/** The local symbol table of the function being parsed. */
export class Scope {
  readonly #cursor: Cursor;
  readonly #values = new LocalMap<Definition>();
  /** Block numbers are too sparse for a `LocalMap`. */
  readonly #blocks = new Map<LocalName, Block>();
  /** Parallel arrays: each block, and the offset of its first reference. */
  readonly #referencedBlocks: Block[] = [];
  readonly #blockReferenceOffsets: number[] = [];
  readonly #forwardReferences: ForwardReference[] = [];
  #nextNumber = 0;

  constructor(cursor: Cursor) {
    this.#cursor = cursor;
  }

  getValue(key: LocalName, type: Type): Definition {
    const definition = this.#values.get(key);
    if (definition) return this.#checkType(definition, key, type, this.#cursor.offset);
    const reference = new ForwardReference(type, key, this.#cursor.offset);
    this.#forwardReferences.push(reference);
    return reference;
  }

  getBlock(key: LocalName): Block {
    let block = this.#blocks.get(key);
    if (!block) {
      this.#blocks.set(key, (block = new Block()));
      this.#referencedBlocks.push(block);
      this.#blockReferenceOffsets.push(this.#cursor.offset);
      setName(block, key);
    }
    return block;
  }

  /** If `name` is null, `value` is assigned the next number. */
  defineValue(value: Definition, name: LocalName | null): void {
    const key = this.#assignLocalName(name);
    if (typeof key === 'string' && this.#values.get(key)) this.#cursor.fail(`%${key} is defined twice`);
    this.#values.set(key, value);
    setName(value, key);
  }

  defineBlock(name: LocalName | null): Block {
    const block = this.getBlock(this.#assignLocalName(name));
    if (block.func) this.#cursor.fail(`the label ${block.label} is defined twice`);
    return block;
  }

  /** Replaces each forward reference with its definition. Fails on an undefined label or value. */
  resolveForwardReferences(): void {
    const undefinedBlockIndex = this.#referencedBlocks.findIndex((block) => !block.func);
    if (undefinedBlockIndex >= 0) {
      this.#cursor.fail(
        `the label %${this.#referencedBlocks[undefinedBlockIndex].label} is not defined`,
        this.#blockReferenceOffsets[undefinedBlockIndex],
      );
    }
    for (const reference of this.#forwardReferences) {
      // Already resolved: an earlier iteration replaced every forward reference in the same instruction.
      if (reference.useCount === 0) continue;
      const [user] = reference.users;
      user.operands.forEach((operand, i) => {
        if (operand instanceof ForwardReference) user.setOperand(i, this.#resolve(operand));
      });
    }
  }

  #resolve({ key, type, offset }: ForwardReference): Definition {
    const value = this.#values.get(key) ?? this.#cursor.fail(`%${key} is not defined`, offset);
    return this.#checkType(value, key, type, offset);
  }

  #checkType(value: Definition, key: LocalName, type: Type, offset: number): Definition {
    if (value.type === type) return value;
    return this.#cursor.fail(`%${key} has the type ${value.type.text} but is used as ${type.text}`, offset);
  }

  #assignLocalName(name: LocalName | null): LocalName {
    if (typeof name === 'string' && name !== '') return name;
    const number = typeof name === 'number' ? name : this.#nextNumber;
    if (number < this.#nextNumber)
      this.#cursor.fail(`%${number} is out of order: expected a number of at least ${this.#nextNumber}`);
    this.#nextNumber = number + 1;
    return number;
  }
}

function setName(named: Named, key: LocalName): void {
  if (typeof key === 'number') named.number = key;
  else named.name = key;
}
