import type { Block } from '../../../../core/ir/block.ts';
import type { PipelineStage } from '../../../../core/pass/pipeline.ts';
import { removeUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import { simplifyFunction } from '../../transform/simplify/index.ts';
import type { SpecializeOptions } from './options.ts';
import type { SpecializationState } from './state.ts';

type Stage<Name extends string> = PipelineStage<SpecializeOptions, SpecializationState, Name>;

/** Returns a stage that calls `transform` and then simplifies the modified blocks that it returns. */
export function defineStage<Name extends string>(
  members: Stage<Name>['members'],
  transform: (state: SpecializationState, enabledNames: readonly Name[]) => Block[],
): Stage<Name> {
  return {
    members,
    run(state, enabledNames) {
      const modifiedBlocks = transform(state, enabledNames);
      if (modifiedBlocks.length === 0) return false;
      removeUnreachableBlocks(state.func);
      simplifyFunction(state.module, state.func, { blocks: modifiedBlocks });
      return true;
    },
  };
}
