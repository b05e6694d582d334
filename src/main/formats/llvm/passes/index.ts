import type { PassTable } from '../../../core/pass/pass.ts';
import { chainPass } from './chain/index.ts';
import { chrPass } from './chr/index.ts';
import { ifConversionPass } from './if-conversion/index.ts';
import { outlinePass } from './outline/index.ts';
import { partialInlinePass } from './partial-inline/index.ts';
import { prefetchPass } from './prefetch/index.ts';
import { prunePass } from './prune/index.ts';
import { simplifyPass } from './simplify.ts';
import { specializePass } from './specialize/index.ts';
import { valueSpecializationPass } from './value-specialization/index.ts';
import { LLVM_REMARK_CODES } from './remark-codes.ts';

export const LLVM_PASS_TABLE: PassTable = {
  passes: [
    chainPass,
    specializePass,
    chrPass,
    valueSpecializationPass,
    ifConversionPass,
    prefetchPass,
    prunePass,
    outlinePass,
    partialInlinePass,
    simplifyPass,
  ],
  hasCostEstimates: true,
  // The module pass is first, so that the function passes share one parse and print of each function.
  defaultPipeline: ['base-case-inline', 'chain', 'specialize', 'guard-widening'],
  remarkCodes: LLVM_REMARK_CODES,
};
