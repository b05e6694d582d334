import type { OptionTable } from '../../../../core/pass/pass.ts';

export type PartialInlineOptions = { maxSize: number; minShare: number; maxGrowth: number };

export const PARTIAL_INLINE_OPTIONS: OptionTable<PartialInlineOptions> = {
  maxSize: {
    default: 60,
    min: 0,
    help: 'Maximum instructions inlined at one call site',
    remarkCodes: ['too-large'],
  },
  minShare: {
    default: 0.4,
    min: 0,
    max: 1,
    help: 'Minimum fraction of calls that must return without leaving the inlined part',
    remarkCodes: ['few-early-returns'],
  },
  maxGrowth: {
    default: 3000,
    min: 0,
    help: 'Maximum total instructions added to one caller',
    remarkCodes: ['growth-budget'],
  },
};
