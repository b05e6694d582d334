import type { Opcode } from '../../../core/ir/opcode.ts';

const REGION_TERMINATORS = [
  'SSwitch',
  'CreateCont',
  'Yield',
  'YieldK',
  'RetC',
  'RetV',
  'RetM',
  'RetCSuspended',
  'Exit',
  'Fatal',
  'Throw',
  'Eval',
  'NativeImpl',
  'ThrowNonExhaustiveSwitch',
  'StaticAnalysisError',
] as const;

export const REGION_TERMINATOR_OPS: ReadonlySet<Opcode> = new Set(REGION_TERMINATORS);

/** The bytecodes that Hotbench tests for. A dump may contain any other, which is preserved. */
type HhvmOpcode = (typeof REGION_TERMINATORS)[number] | 'Switch';

declare module '../../../core/ir/opcode.ts' {
  interface OpcodesByFormat {
    hhvm: HhvmOpcode;
  }
}
