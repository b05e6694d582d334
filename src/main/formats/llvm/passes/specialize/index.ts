import { definePipeline } from '../../../../core/pass/pipeline.ts';
import type { LlvmModule } from '../../module.ts';
import { canRestructureCfg, isPossiblyHot } from '../hot-functions.ts';
import { byteLoopWideningStage } from './byte-loop-widening.ts';
import { dispatchStage } from './dispatch-tail-duplication.ts';
import { callSpecializationStage } from './function-specialization.ts';
import { invariantDivisionStage } from './invariant-division.ts';
import { jumpThreadingStage } from './jump-threading.ts';
import { libcallStage } from './libcalls/index.ts';
import { memcpySplittingStage } from './memcpy-splitting.ts';
import { noPltStage } from './no-plt.ts';
import { SPECIALIZE_OPTIONS, type SpecializeOptions } from './options.ts';
import { SpecializationState } from './state.ts';

export const specializePass = definePipeline<SpecializeOptions, LlvmModule, SpecializationState>({
  name: 'specialize',
  summary: 'Specialize hot code for its paths, callees, constant arguments and dispatch, within a size budget',
  options: SPECIALIZE_OPTIONS,
  needsProfile: true,
  shouldRunOn: isPossiblyHot,
  createState(func, context, isSingleMember) {
    if (!canRestructureCfg(func, context)) return null;
    context.getAnalyses(func).ensureCounts();
    return new SpecializationState(func, context, isSingleMember || context.options.redundant);
  },
  recomputesCounts: true,
  // Tail duplication is last, because it creates irreducible loops.
  stages: [
    callSpecializationStage,
    libcallStage,
    noPltStage,
    byteLoopWideningStage,
    invariantDivisionStage,
    memcpySplittingStage,
    jumpThreadingStage,
    dispatchStage,
  ],
});
