import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { estimateDispatchCost } from '../../analysis/switch-lowering.ts';
import { getAttachment } from '../../ir/attachments.ts';
import { isHotCount } from '../../profile/thresholds.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Constant } from '../../../../core/ir/value.ts';
import { splitBlock } from '../../../../core/transform/blocks.ts';
import { formatPercentage } from './cost-model.ts';
import { insertFoldBarrier, isFoldBarrier, removeFoldBarrier } from './fold-barrier.ts';
import { planPeeling } from './switch-cost-model.ts';
import {
  addGuard,
  avoidZeroWeights,
  createChainSite,
  hasProfiledWeights,
  getSiteOutcome,
  getExecutionCount,
  type ChainStage,
  type LlvmChainContext,
} from './guard.ts';

/** Cost of a peeled case, as a fraction of the hot count threshold. Higher than for calls, as it enables no inlining. */
const PEELED_CASE_COST_FRACTION = 0.25;

export const switchPeelingStage: ChainStage = {
  members: [{ name: 'switch-peel', summary: 'Test the dominant cases of a switch before the switch' }],
  run: ({ func, context }) => peelSwitches(func, context),
};

/** Runs switch peeling on `func`. Requires block counts. Returns whether any case was peeled. */
function peelSwitches(func: Func, context: LlvmChainContext): boolean {
  let changed = false;
  for (const block of func.blocks) {
    if (!context.isBlockInScope(block)) continue;
    const { op, operands } = block.terminator;
    const isCandidate = op === 'switch' && operands[0].kind !== 'constant' && hasProfiledWeights(context.module, block);
    if (isCandidate && isHotCount(context.module.profileThresholds, getExecutionCount(block)))
      changed = peelSwitch(func, block, context) || changed;
  }
  return changed;
}

function peelSwitch(func: Func, block: Block, context: LlvmChainContext): boolean {
  const { module } = context;
  const switchInstruction = block.terminator;
  const executionCount = getExecutionCount(block);
  if (['unpredictable', 'llvm.loop'].some((kind) => getAttachment(switchInstruction.attachments, kind))) return false;

  const weightSum = sumSuccessorWeights(block);
  const { indexes, estimate } = planPeeling(
    block.successors.map(({ weight }) => (weight * executionCount) / weightSum),
    module.profileThresholds.hot * PEELED_CASE_COST_FRACTION,
    block.first && isFoldBarrier(block.first) ? 0 : estimateDispatchCost(block),
  );
  if (indexes.length === 0) {
    const reason = 'No case is frequent enough for switch peeling to be profitable.';
    context.emitRemark(func.name, {
      kind: 'missed',
      code: 'no-gain',
      reason,
      weight: executionCount,
      anchor: switchInstruction,
    });
    return false;
  }
  const cases = indexes.map((index) => ({
    edge: block.successors[index],
    value: switchInstruction.operands[index] as Constant,
  }));
  const casesText = cases
    .map(({ edge, value }) => `${value.text} (${formatPercentage(edge.weight, weightSum)})`)
    .join(', ');
  const weight = (executionCount * cases.reduce((sum, { edge }) => sum + edge.weight, 0)) / weightSum;
  context.emitRemark(func.name, {
    kind: 'applied',
    code: 'peeled',
    reason: `Peeled switch cases: ${casesText}.`,
    weight,
    estimate: estimate ?? createEstimate(),
    anchor: switchInstruction,
  });

  // Record the origins now, because peeling changes the successor indices of the remaining cases.
  block.successors.forEach(
    (edge, successorIndex) => (edge.origin ??= getSiteOutcome(switchInstruction, successorIndex)),
  );
  const chain = createChainSite(module, 'chain.switch', switchInstruction, switchInstruction.operands[0]);
  const hadBarrier = removeFoldBarrier(switchInstruction);
  let remainingWeight = weightSum;
  for (const [i, { edge, value }] of cases.entries()) {
    const guardBlock = switchInstruction.parent;
    splitBlock(switchInstruction, i === cases.length - 1 ? 'chain.fallback' : 'chain.next');
    moveCaseEdge(edge, guardBlock);
    addGuard(module, chain, value, edge, Math.max(0, (remainingWeight -= edge.weight)));
  }
  avoidZeroWeights(switchInstruction.parent);
  if (estimate || hadBarrier) insertFoldBarrier(module, switchInstruction);
  return true;
}

function moveCaseEdge(edge: Edge, destinationBlock: Block): void {
  const { successors, terminator } = edge.from;
  const index = successors.indexOf(edge);
  successors.splice(index, 1);
  terminator.removeOperand(index);
  edge.from = destinationBlock;
}
