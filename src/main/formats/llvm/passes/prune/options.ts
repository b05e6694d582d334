import type { OptionTable } from '../../../../core/pass/pass.ts';

export type PruneOptions = {
  threshold: number;
  minSaving: number;
  edges: string;
};

export const PRUNE_OPTIONS: OptionTable<PruneOptions> = {
  threshold: {
    default: 0,
    help: "Maximum count of a bailout edge, as a fraction of both its branch's count and the function's entry count",
    min: 0,
    max: 1,
  },
  minSaving: {
    default: 0.1,
    help: "Minimum fraction of a function's instructions that pruning must remove to create a continuation",
    remarkCodes: ['small-saving'],
    min: 0,
    max: 1,
  },
  edges: {
    default: '',
    help: 'Convert only these edges of one function to bailouts: from>to pairs, separated by commas',
  },
};
