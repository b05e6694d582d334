import { PASS_MANAGER_REMARK_CODES, type RemarkCodeTable } from '../../../core/pass/remark-codes.ts';

export const ION_REMARK_CODES = {
  ...PASS_MANAGER_REMARK_CODES,

  // prune
  'cut-after-bail': 'The instructions after a bailout were removed',
  'block-removed': 'An unreachable block was removed',
  'kept-operand': 'An operand of a removed instruction is implicitly used',
  'kept-phi-input': 'A phi input of a removed edge is implicitly used',
  'kept-observable-slot': 'An observable slot of a removed resume point is implicitly used',

  // simplify
  'trivial-phi': 'A trivial phi was replaced',
  'dead-code': 'A dead instruction was removed',
  'constant-test': 'A test of a constant was folded',
  'needless-test': 'A test with equivalent successors was removed',
  'blocks-merged': 'A block was merged into its predecessor',
  'empty-block': 'An empty block was bypassed',
} as const satisfies RemarkCodeTable;

declare module '../../../core/pass/remark-codes.ts' {
  interface RemarkCodesByFormat {
    ion: keyof typeof ION_REMARK_CODES;
  }
}
