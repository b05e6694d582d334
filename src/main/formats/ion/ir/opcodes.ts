/** The MIR opcodes that Hotbench tests for, in lower case. A dump may contain any other, which is preserved. */
export type IonOpcode = 'bail' | 'goto' | 'test' | 'parameter' | 'resumepoint';

declare module '../../../core/ir/opcode.ts' {
  interface OpcodesByFormat {
    ion: IonOpcode;
  }
}
