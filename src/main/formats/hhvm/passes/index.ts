import type { PassTable } from '../../../core/pass/pass.ts';
import { chainPass } from './chain.ts';
import { prunePass } from './prune.ts';
import { relaxGuardsPass } from './relax-guards/index.ts';
import { selectRegionsPass } from './select-regions/index.ts';
import { HHVM_REMARK_CODES } from './remark-codes.ts';

export const HHVM_PASS_TABLE: PassTable = {
  passes: [selectRegionsPass, prunePass, chainPass, relaxGuardsPass],
  defaultPipeline: ['select-regions', 'prune', 'chain', 'relax-guards'],
  remarkCodes: HHVM_REMARK_CODES,
};
