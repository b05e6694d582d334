import type { FunctionPass } from '../../../core/pass/pass.ts';
import { pruneCodeAfterBailouts } from '../../common/prune-after-bailouts.ts';

export const prunePass: FunctionPass = {
  scope: 'function',
  name: 'prune',
  summary: 'Remove code that is unreachable or follows a bailout',
  options: {},
  run: pruneCodeAfterBailouts,
};
