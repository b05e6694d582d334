import { PASS_MANAGER_REMARK_CODES, type RemarkCodeTable } from '../../../core/pass/remark-codes.ts';

export const HHVM_REMARK_CODES = {
  ...PASS_MANAGER_REMARK_CODES,

  // Several passes
  'not-a-region': 'The graph is a TransCFG',
  'block-removed': 'An unreachable block was removed',
  reordered: 'The members of a chain were reordered',

  // select-regions
  'region-selected': 'A region was selected',
  'no-trans-cfg': 'The function has no TransCFG',
  'too-long': 'The region reached the instruction limit',

  // prune
  'infeasible-arc': 'An arc whose types fail the guards of its target was removed',
  'cold-block': 'The count of a block is below the threshold',
  'leads-to-hot-code': 'A cold block is on the path to a hot block',

  // chain
  chained: 'Translations were chained by descending count',
  'already-chained': 'The chain is already sorted',
  shadowed: 'An earlier member accepts every input of this member',
  deleted: 'A member of a chain was deleted',
  'illegal-edit': 'The requested chain edit is illegal',

  // relax-guards
  'guards-relaxed': 'Guards were widened and equivalent translations merged',
  'not-chained': 'The region has no chains yet',
  'nothing-to-merge': 'No widened guard makes two translations equivalent',
} as const satisfies RemarkCodeTable;

declare module '../../../core/pass/remark-codes.ts' {
  interface RemarkCodesByFormat {
    hhvm: keyof typeof HHVM_REMARK_CODES;
  }
}
