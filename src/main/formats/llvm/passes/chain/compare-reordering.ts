import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { INSTRUCTION_COSTS } from '../../analysis/machine-cost.ts';
import { computeExpectedGuardTests, sortHottestFirst } from '../../../../core/analysis/chains.ts';
import { getSignedValue } from '../../ir/constants.ts';
import { readGuard, markGuard } from '../../ir/guards.ts';
import type { LlvmModule } from '../../module.ts';
import { isHotCount } from '../../profile/thresholds.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import {
  hasProfiledWeights,
  getExecutionCount,
  formatChainSourceKey,
  formatGuardOperand,
  type ChainStage,
  type LlvmChainContext,
} from './guard.ts';
import { computeExitCounts, permuteCompareChain } from './permute-compares.ts';
import {
  areMutuallyExclusive,
  isCompareOnlyBlock,
  matchChainedCompare,
  type ChainedCompare,
} from './chained-compare.ts';

/** Minimum compares saved per chain entry. A smaller gain is unlikely to generalize to other inputs. */
const MIN_SAVED_COMPARES = 0.25;

/** The exclusivity check is quadratic, so longer chains are split into chains of this length. */
const MAX_CHAIN_LENGTH = 64;

const OPERATORS: Record<string, string> = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };

export const compareReorderingStage: ChainStage = {
  members: [{ name: 'compare-reordering', summary: 'Sort a chain of mutually exclusive compares by descending count' }],
  run: ({ func, context }) => reorderCompareChains(func, context),
};

/** Sorts each chain of mutually exclusive compares by count. Requires block counts. Returns whether `func` changed. */
function reorderCompareChains(func: Func, context: LlvmChainContext): boolean {
  const { module } = context;
  const visitedBlocks = new Set<Block>();
  let changed = false;
  for (const block of context.getAnalyses(func).reversePostorder) {
    if (
      visitedBlocks.has(block) ||
      !hasProfiledWeights(module, block) ||
      !isHotCount(module.profileThresholds, getExecutionCount(block))
    )
      continue;
    const [trueHitChain, falseHitChain] = [0, 1].map((hitIndex) => findCompareChain(module, block, hitIndex));
    const compareChain = falseHitChain.length > trueHitChain.length ? falseHitChain : trueHitChain;
    if (compareChain.length < 2 || !compareChain.every(({ branch }) => context.isBlockInScope(branch.parent))) continue;
    for (const { branch } of compareChain) visitedBlocks.add(branch.parent);
    changed = sortCompareChain(func, compareChain, context) || changed;
  }
  return changed;
}

/** Returns whether `chainedCompare` commutes with `compareChain`. Call guards do: equal addresses call the same code. */
export function canExtendCompareChain(
  module: LlvmModule,
  compareChain: readonly ChainedCompare[],
  chainedCompare: ChainedCompare,
): boolean {
  const [head] = compareChain;
  const [headGuard, nextGuard] = [head, chainedCompare].map(({ branch }) => readGuard(module.metadata, branch));
  if (
    headGuard?.sourceKey !== nextGuard?.sourceKey ||
    chainedCompare.operand !== head.operand ||
    !isCompareOnlyBlock(chainedCompare)
  )
    return false;
  if (
    headGuard &&
    (!headGuard.pass.startsWith('chain.') || [head, chainedCompare].some(({ hit }) => hit.kind !== 'flow'))
  )
    return false;
  if (headGuard?.pass === 'chain.call') return head.predicate === 'eq' && chainedCompare.predicate === 'eq';
  return compareChain.every((earlierCompare) => areMutuallyExclusive(module, earlierCompare, chainedCompare));
}

function findCompareChain(module: LlvmModule, head: Block, hitIndex: number): ChainedCompare[] {
  const compareChain: ChainedCompare[] = [];
  let chainedCompare = matchChainedCompare(head, hitIndex) ?? undefined;
  while (chainedCompare && compareChain.push(chainedCompare) < MAX_CHAIN_LENGTH) {
    const nextBlock: Block = chainedCompare.miss.to;
    if (nextBlock === head || !hasProfiledWeights(module, nextBlock)) break;
    chainedCompare = [0, 1]
      .flatMap((index) => matchChainedCompare(nextBlock, index) ?? [])
      .find((candidate) => canExtendCompareChain(module, compareChain, candidate));
  }
  return compareChain;
}

/** LLVM folds equality tests of integers into a switch, which its back end orders by weight. */
function becomesSwitch(compareChain: readonly ChainedCompare[]): boolean {
  return compareChain.every(({ predicate, operand }) => predicate === 'eq' && operand.type.kind === 'int');
}

function sortCompareChain(func: Func, compareChain: ChainedCompare[], context: LlvmChainContext): boolean {
  const { metadata } = context.module;
  const headBranch = compareChain[0].branch;
  const { hitCounts, fallbackCount } = computeExitCounts(compareChain);
  const getHitCount = (chainedCompare: ChainedCompare): number => hitCounts.get(chainedCompare) ?? 0;
  const order = sortHottestFirst(compareChain, getHitCount);
  const [oldCompareCount, newCompareCount] = [compareChain, order].map((compares) =>
    computeExpectedGuardTests([
      ...compares.map((chainedCompare) => ({ guards: [chainedCompare.predicate], count: getHitCount(chainedCompare) })),
      { guards: [], count: fallbackCount },
    ]),
  );
  if (oldCompareCount === newCompareCount) return false;
  const [weight, savedCompareCount, threshold] = [
    getExecutionCount(headBranch.parent),
    oldCompareCount - newCompareCount,
    MIN_SAVED_COMPARES,
  ];
  if (oldCompareCount - newCompareCount < MIN_SAVED_COMPARES) {
    const reason = `Reordering would save ${savedCompareCount.toFixed(2)} compares per entry, below the minimum of ${threshold}.`;
    context.emitRemark(func.name, {
      kind: 'missed',
      code: 'no-gain',
      reason,
      weight,
      value: savedCompareCount,
      threshold,
      anchor: headBranch,
    });
    return false;
  }
  const reason = `Reordered ${compareChain.length} compares by count: ${newCompareCount.toFixed(2)} per entry (previously ${oldCompareCount.toFixed(2)}).`;
  context.emitRemark(func.name, {
    kind: 'applied',
    code: 'reordered',
    estimate: createEstimate({
      removedInstructions: becomesSwitch(compareChain) ? 0 : weight * savedCompareCount * INSTRUCTION_COSTS.guard,
    }),
    reason,
    weight,
    value: savedCompareCount,
    threshold,
    anchor: headBranch,
  });

  const sourceKey = formatChainSourceKey('chain.ladder', headBranch.parent);
  const unmarkedCompares = readGuard(metadata, headBranch)
    ? []
    : order.map((chainedCompare) => ({ ...chainedCompare, conditions: [formatCondition(chainedCompare)] }));
  permuteCompareChain(compareChain, order);
  for (const { branch, conditions } of unmarkedCompares)
    markGuard(metadata, branch, { pass: 'chain.ladder', sourceKey, conditions });
  return true;
}

function formatCondition({ operand, offset, predicate, constant }: ChainedCompare): string {
  const addend = (offset && getSignedValue(offset.operands[1])) ?? 0n;
  const offsetText = addend === 0n ? '' : addend < 0n ? ` - ${-addend}` : ` + ${addend}`;
  const signednessText = predicate[0] === 'u' ? ' (unsigned)' : '';
  return `${formatGuardOperand(operand)}${offsetText} ${OPERATORS[predicate.slice(-2)]} ${formatGuardOperand(constant)}${signednessText}`;
}
