import type { Opcode } from '../../../core/ir/opcode.ts';

const BINARY = [
  'add',
  'sub',
  'mul',
  'udiv',
  'sdiv',
  'urem',
  'srem',
  'shl',
  'lshr',
  'ashr',
  'and',
  'or',
  'xor',
  'fadd',
  'fsub',
  'fmul',
  'fdiv',
  'frem',
] as const;
const CASTS = [
  'trunc',
  'zext',
  'sext',
  'fptrunc',
  'fpext',
  'fptoui',
  'fptosi',
  'uitofp',
  'sitofp',
  'ptrtoint',
  'ptrtoaddr',
  'inttoptr',
  'bitcast',
  'addrspacecast',
] as const;
const TERMINATORS = [
  'ret',
  'br',
  'switch',
  'indirectbr',
  'invoke',
  'callbr',
  'resume',
  'catchswitch',
  'catchret',
  'cleanupret',
  'unreachable',
] as const;
export const DEBUG_OPS = ['dbg_value', 'dbg_declare', 'dbg_assign', 'dbg_label', 'dbg_declare_value'] as const;

export const BINARY_OPS: ReadonlySet<Opcode> = new Set(BINARY);
export const CAST_OPS: ReadonlySet<Opcode> = new Set(CASTS);
export const TERMINATOR_OPS: ReadonlySet<Opcode> = new Set(TERMINATORS);

type MemoryOpcode = 'alloca' | 'load' | 'store' | 'fence' | 'cmpxchg' | 'atomicrmw' | 'getelementptr';
type AggregateOpcode = 'extractelement' | 'insertelement' | 'shufflevector' | 'extractvalue' | 'insertvalue';
type OtherOpcode =
  'fneg' | 'freeze' | 'icmp' | 'fcmp' | 'select' | 'call' | 'va_arg' | 'landingpad' | 'catchpad' | 'cleanuppad';

type LlvmOpcode =
  | (typeof BINARY | typeof CASTS | typeof TERMINATORS | typeof DEBUG_OPS)[number]
  | MemoryOpcode
  | AggregateOpcode
  | OtherOpcode;

declare module '../../../core/ir/opcode.ts' {
  interface OpcodesByFormat {
    llvm: LlvmOpcode;
  }
}
