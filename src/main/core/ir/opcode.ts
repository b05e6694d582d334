/** Each format adds a property, by declaration merging, whose type is the union of its opcodes. */
export interface OpcodesByFormat {
  /** Operand k of a phi corresponds to `block.predecessors[k]` in every format. */
  core: 'phi';
}

export type Opcode = OpcodesByFormat[keyof OpcodesByFormat];

/** Unlike `includes` on an array literal, this checks the spelling of `opcodes` at compile time. */
export function isOneOf(op: Opcode, opcodes: readonly Opcode[]): boolean {
  return opcodes.includes(op);
}
