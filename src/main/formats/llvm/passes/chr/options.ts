import type { LlvmModule } from '../../module.ts';
import type { OptionTable, PassContext } from '../../../../core/pass/pass.ts';

export type ChrOptions = {
  bias: number;
  failureCost: number;
  testCost: number;
  maxSize: number;
  loops: boolean;
};

export type ChrContext = PassContext<ChrOptions, LlvmModule>;

export const CHR_OPTIONS: OptionTable<ChrOptions> = {
  bias: {
    default: 0.8,
    min: 0.51,
    max: 1,
    help: 'Minimum probability of the likely outcome of a branch, switch or select.',
    remarkCodes: ['not-biased'],
  },
  failureCost: { default: 4, min: 0, help: 'Cost of a failed merged test, in branches.', remarkCodes: ['no-gain'] },
  testCost: { default: 0, min: 0, help: 'Cost of each additional comparison in the merged test, in branches.' },
  maxSize: { default: 500, min: 1, help: 'Maximum instructions cloned per fast path.', remarkCodes: ['too-large'] },
  loops: { default: true, help: 'Unswitch loops on biased loop-invariant conditions.' },
};
