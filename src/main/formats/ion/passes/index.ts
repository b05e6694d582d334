import type { PassTable } from '../../../core/pass/pass.ts';
import { prunePass } from './prune.ts';
import { simplifyPass } from './simplify/index.ts';
import { ION_REMARK_CODES } from './remark-codes.ts';

export const ION_PASS_TABLE: PassTable = {
  passes: [prunePass, simplifyPass],
  defaultPipeline: ['prune', 'simplify'],
  remarkCodes: ION_REMARK_CODES,
};
