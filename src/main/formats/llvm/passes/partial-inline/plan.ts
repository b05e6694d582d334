import { createEstimate, type CostEstimate } from '../../../../../shared/cost-estimate.ts';
import { buildDominatorTree } from '../../../../core/analysis/dominators.ts';
import { computeReversePostorder } from '../../../../core/analysis/order.ts';
import { INSTRUCTION_COSTS } from '../../analysis/machine-cost.ts';
import { getUnsignedValue } from '../../ir/constants.ts';
import { getAllocation } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { estimateBlockSize, estimateCodeSize } from '../../transform/code-size.ts';
import { estimateCallSize } from '../../transform/extract/cost.ts';
import { checkBlockExtractable, checkFunctionExtractable } from '../../transform/extract/legality.ts';
import { partitionIntoRegions } from '../../transform/extract/partition.ts';
import * as Regions from '../../transform/extract/region.ts';
import type { RemarkInput } from '../../../../core/pass/pass.ts';
import type { PartialInlineOptions } from './options.ts';

/** A partition of a callee into an inlined part and outlined regions. */
export interface PartialInlinePlan {
  /** The regions to outline. */
  regions: Regions.Region[];
  /** The blocks of `regions`. */
  outlinedBlocks: Set<Block>;
  /** Instructions in the inlined part, including the calls to `regions`. */
  size: number;
  /** Calls eliminated per inlined call. */
  savedCallFraction: number;
}

export type ProfitabilityFailure = Pick<RemarkInput, 'code' | 'reason' | 'value' | 'threshold'>;

/** Evaluating each cutoff costs one traversal of the callee. */
const MAX_CUTOFFS = 6;
/** Inlined stack slots enlarge the caller's frame on all its paths, and at every level of a recursion. */
const MAX_STACK_BYTES = 256;

/** A larger hot part usually needs callee-saved registers itself. */
const MAX_FRAMELESS_SIZE = 20;

/** Plans to inline as many of the most frequently reached blocks as `max-size` allows. Requires counts. */
export function planPartialInlining(
  module: LlvmModule,
  callee: Func,
  options: PartialInlineOptions,
): PartialInlinePlan | ProfitabilityFailure {
  const { maxSize, minShare: minSavedFraction } = options;
  const legalityFailure = checkFunctionExtractable(module, callee);
  if (legalityFailure) return legalityFailure;
  const calleeSize = estimateCodeSize(callee.blocks);
  if (Number.isNaN(calleeSize)) return { code: 'unknown-size', reason: 'The machine code size cannot be estimated.' };
  const reachCounts = computeReachCounts(callee);
  const cutoffs = findCountCutoffs(reachCounts, maxSize);
  const extractableBlocks =
    cutoffs.length > 0 ? computeReversePostorder(callee).filter((block) => !checkBlockExtractable(module, block)) : [];
  let failure: ProfitabilityFailure = {
    code: 'no-small-hot-part',
    reason: `The hot part exceeds ${maxSize} instructions, or is the entire function.`,
  };
  for (const cutoff of cutoffs) {
    const remainingBlocks = extractableBlocks.filter((block) => (reachCounts.get(block) ?? 0) < cutoff);
    const plan = buildPlan(callee, calleeSize, remainingBlocks);
    const stackBytes = computeInlinedStackBytes(module, callee, plan);
    if (plan.savedCallFraction < minSavedFraction) {
      const reason = `The part within the size limit would eliminate ${Math.max(0, Math.round(plan.savedCallFraction * 100))}% of the calls.`;
      failure = { code: 'few-early-returns', reason, value: plan.savedCallFraction, threshold: minSavedFraction };
    } else if (plan.size > maxSize) {
      const reason = `Including calls to outlined regions, the hot part is about ${Math.round(plan.size)} instructions.`;
      failure = { code: 'too-large', reason, value: plan.size, threshold: maxSize };
    } else if (!(stackBytes <= MAX_STACK_BYTES)) {
      const reason = `The hot part would add more than ${MAX_STACK_BYTES} bytes to each caller's stack frame.`;
      return { code: 'large-frame', reason, value: stackBytes, threshold: MAX_STACK_BYTES };
    } else return plan;
  }
  return failure;
}

/** Estimates the effect of inlining `plan` at a site that executes `callCount` times. */
export function estimatePartialInlining(callCount: number, callee: Func, plan: PartialInlinePlan): CostEstimate {
  // The back end shrink-wraps a frame that only one region needs, so the early return already skips it.
  const isShrinkWrapped = plan.regions.length <= 1 && plan.size <= MAX_FRAMELESS_SIZE;
  const overhead = isShrinkWrapped
    ? INSTRUCTION_COSTS.framelessCall
    : INSTRUCTION_COSTS.call + INSTRUCTION_COSTS.registerSaves;
  const callCost = overhead + callee.parameters.length;
  const remainderCost = plan.regions.reduce(
    (sum, { blocks, inputs }) =>
      sum + (Regions.getRegionEntryCount(blocks) / callee.entryCount) * (overhead + inputs.length),
    0,
  );
  return createEstimate({
    removedInstructions: callCount * callCost,
    addedInstructions: callCount * remainderCost,
    codeGrowth: plan.size,
  });
}

/** Returns an upper bound on the number of calls that reach each block. Loop back edges are not counted. */
function computeReachCounts(callee: Func): Map<Block, number> {
  const dominatorTree = buildDominatorTree(callee);
  const reachCounts = new Map<Block, number>();
  for (const block of dominatorTree.getPreorder()) {
    const immediateDominator = dominatorTree.getImmediateDominator(block);
    const entryEdges = block.predecessors.filter(({ from }) => !dominatorTree.dominates(block, from));
    const incomingCount = immediateDominator ? entryEdges.reduce((sum, { count }) => sum + count, 0) : block.count;
    reachCounts.set(
      block,
      Math.round(Math.min(incomingCount, (immediateDominator && reachCounts.get(immediateDominator)) ?? Infinity)),
    );
  }
  return reachCounts;
}

/** Returns cutoffs in increasing order. The blocks at or above each are a proper subset within `maxSize`. */
function findCountCutoffs(reachCounts: Map<Block, number>, maxSize: number): number[] {
  const sortedBlocks = [...reachCounts].sort((a, b) => b[1] - a[1]);
  const cutoffs: number[] = [];
  let size = 0;
  for (let i = 0; i + 1 < sortedBlocks.length; i++) {
    size += estimateBlockSize(sortedBlocks[i][0]);
    if (size > maxSize) break;
    if (sortedBlocks[i + 1][1] < sortedBlocks[i][1]) cutoffs.push(sortedBlocks[i][1]);
  }
  const stride = Math.ceil(cutoffs.length / MAX_CUTOFFS);
  return cutoffs.reverse().filter((_, i) => i % stride === 0);
}

function buildPlan(callee: Func, calleeSize: number, remainingBlocks: Block[]): PartialInlinePlan {
  const plan: PartialInlinePlan = { regions: [], outlinedBlocks: new Set(), size: calleeSize, savedCallFraction: 1 };
  for (const blocks of partitionIntoRegions(remainingBlocks)) {
    const region = Regions.analyzeExtractableBlocks(blocks);
    const saving = Regions.isExtractionFailure(region) ? 0 : estimateCodeSize(blocks) - estimateCallSize(region);
    if (Regions.isExtractionFailure(region) || saving <= 0) continue;
    plan.regions.push(region);
    for (const block of blocks) plan.outlinedBlocks.add(block);
    plan.size -= saving;
    plan.savedCallFraction -= Regions.getRegionEntryCount(blocks) / callee.entryCount;
  }
  return plan;
}

function computeInlinedStackBytes({ layout }: LlvmModule, callee: Func, { regions }: PartialInlinePlan): number {
  const outlinedSlots = new Set(regions.flatMap(({ localSlots }) => localSlots));
  let bytes = 0;
  for (const slot of callee.entry.getInstructions()) {
    if (slot.op !== 'alloca' || outlinedSlots.has(slot)) continue;
    const elementCount = slot.operands.length > 0 ? Number(getUnsignedValue(slot.operands[0])) : 1;
    bytes += elementCount * layout.getAllocationSize(getAllocation(slot).type);
  }
  return bytes;
}
