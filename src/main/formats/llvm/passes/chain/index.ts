import type { Func } from '../../../../core/ir/function.ts';
import type { FunctionPass } from '../../../../core/pass/pass.ts';
import { definePipeline } from '../../../../core/pass/pipeline.ts';
import { CHAIN_EDIT_OPTIONS, editChain, isManualEdit, type ChainEditOptions } from '../../../common/edit-chain.ts';
import type { LlvmModule } from '../../module.ts';
import { getFunctionAttributes } from '../../transform/function-attributes.ts';
import { callPromotionStage } from './call-promotion.ts';
import { compareReorderingStage } from './compare-reordering.ts';
import { createLlvmChainEditor } from './editor.ts';
import type { ChainState, LlvmChainContext } from './guard.ts';
import { hasPossibleCandidate } from './prefilter.ts';
import { switchPeelingStage } from './switch-peeling.ts';

const pipeline = definePipeline<ChainEditOptions, LlvmModule, ChainState>({
  name: 'chain',
  summary: 'Test the hottest call targets, sizes, switch cases and compares first',
  options: CHAIN_EDIT_OPTIONS,
  supportsBlockSelection: true,
  // Value profiles and branch weights are sufficient, even if no function has an entry count.
  needsProfile: ({ module, options }) =>
    !isManualEdit(options) && !module.listFunctions().some((info) => hasPossibleCandidate(module, info)),
  shouldRunOn: (info, { module, options }) => isManualEdit(options) || hasPossibleCandidate(module, info),
  createState,
  recomputesCounts: false,
  stages: [compareReorderingStage, switchPeelingStage, callPromotionStage],
});

export const chainPass: FunctionPass<ChainEditOptions, LlvmModule> = {
  ...pipeline,
  run: (func, context) =>
    isManualEdit(context.options)
      ? editChain(func, context, createLlvmChainEditor(context.module, func))
      : pipeline.run(func, context),
};

function createState(func: Func, context: LlvmChainContext): ChainState | null {
  if (getFunctionAttributes(context.module, func).has('optnone')) {
    const reason = 'The function is marked optnone.';
    context.emitRemark(func.name, { kind: 'missed', code: 'optnone', reason, weight: func.entryCount });
    return null;
  }
  context.getAnalyses(func).ensureCounts();
  return { func, context };
}
