import type { OptionTable, PassContext } from '../../../../core/pass/pass.ts';
import type { LlvmModule } from '../../module.ts';

export const PASS_NAME = 'value-specialization';

export type ValueSpecializationOptions = {
  minFraction: number;
  maxSize: number;
  functions: boolean;
  loops: boolean;
  divisors: boolean;
};

export type ValueSpecializationContext = PassContext<ValueSpecializationOptions, LlvmModule>;

export const VALUE_SPECIALIZATION_OPTIONS: OptionTable<ValueSpecializationOptions> = {
  minFraction: {
    default: 0.3,
    min: 0.1,
    max: 1,
    help: 'Minimum fraction of executions that have a specialized value.',
  },
  maxSize: { default: 500, min: 1, help: 'Maximum instructions cloned per version.', remarkCodes: ['too-large'] },
  functions: { default: true, help: 'Version the body of a function on the recorded values of its parameters.' },
  loops: { default: true, help: 'Version a loop on the recorded values of its bounds, factors and divisors.' },
  divisors: { default: true, help: 'Divide by a recorded constant, or mask by a power of two, under a guard.' },
};
