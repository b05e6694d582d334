import type { LlvmModule } from '../../module.ts';
import { isPossiblyHot } from '../hot-functions.ts';
import type { FunctionPass } from '../../../../core/pass/pass.ts';
import { CHR_OPTIONS, type ChrOptions } from './options.ts';
import { BRANCH_GAIN_MODEL, INSTRUCTION_GAIN_MODEL } from './cost-model.ts';
import { reduceControlHeight } from './control-height-reduction.ts';

const passInfo = {
  scope: 'function',
  options: CHR_OPTIONS,
  supportsBlockSelection: true,
  needsProfile: true,
  shouldRunOn: isPossiblyHot,
} as const;

export const chrPass: FunctionPass<ChrOptions, LlvmModule> = {
  ...passInfo,
  name: 'chr',
  summary: 'Control height reduction: merge biased conditions into one test that guards a branch-free fast path',
  run: (func, context) => reduceControlHeight(func, context, BRANCH_GAIN_MODEL),
  members: [
    {
      ...passInfo,
      name: 'guard-widening',
      summary: 'Merge biased conditions only where the merged test executes fewer machine instructions',
      run: (func, context) => reduceControlHeight(func, context, INSTRUCTION_GAIN_MODEL),
    },
  ],
};
