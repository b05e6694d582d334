import type { LlvmModule } from '../../../src/main/formats/llvm/module.ts';
import type { CsmithOptions } from '../../lib/csmith.ts';
import type { Random } from '../random.ts';

/** A transformed copy of a program. */
export interface Trial {
  ir: Buffer;
  level: '-O0' | '-O2';
  /** The number of executions. Each gets its index in the environment variable ROUND. */
  roundCount: number;
  events: string[];
}

/** Applies one transformation to csmith programs far more aggressively than a measured profile would. */
export interface StressTest {
  program: CsmithOptions;
  /** Each call of `loadModule` returns a newly parsed module. */
  createTrials(loadModule: () => LlvmModule, random: Random): Trial[];
}
