import type { OptionTable } from '../../../../core/pass/pass.ts';

export type OutlineOptions = { blocks: string; minSaving: number; maxValues: number };

export const OUTLINE_OPTIONS: OptionTable<OutlineOptions> = {
  blocks: {
    default: '',
    help: 'Extract exactly these blocks of one function, regardless of counts: labels separated by commas',
  },
  minSaving: {
    default: 2,
    min: 0,
    help: 'Minimum instructions removed from a small function, net of the new call; scaled up for large functions',
    remarkCodes: ['too-small'],
  },
  maxValues: {
    default: 16,
    min: 0,
    help: 'Maximum total number of inputs and outputs of a region',
    remarkCodes: ['too-many-values'],
  },
};
