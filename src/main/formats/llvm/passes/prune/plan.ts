import { countExecutableInstructions, sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { findContinuationCall } from '../../ir/bailouts.ts';
import type { LlvmModule } from '../../module.ts';
import { getWeights } from '../../profile/weights.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { isLifetimeMarker } from '../../transform/extract/lifetimes.ts';
import { findRecursiveTailCall } from '../../transform/tail-calls.ts';
import { computeLiveState, type LiveState } from './live-state.ts';
import { canLowerToSiblingCalls } from './sibling-calls.ts';
import { checkFunctionSplittable, findIllegalBailoutTargets } from './legality.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';

export interface PlanOptions {
  threshold: number;
  minSaving: number;
  /** User-specified edges. They override the profile, and only legality checks apply to them. */
  explicitEdges?: ReadonlySet<Edge>;
  /** Restricts the profile-based candidates to the outgoing edges of these blocks. */
  candidateBlocks?: readonly Block[];
}

export interface BailoutPlan {
  /** The edges to redirect to the continuation. */
  bailouts: Edge[];
  /** The blocks to remove from the hot version. */
  removedBlocks: Block[];
  /** Cold edges that are not converted, with the reason. */
  missedEdges: Map<Edge, LegalityFailure>;
  /** Set if the function has cold edges but fails a function-level legality or profitability check. */
  failure: (LegalityFailure & { value?: number; threshold?: number }) | null;
  /** Null when there are no bailouts. */
  liveState: LiveState | null;
}

const MAX_JUMPS = 4;
const NO_BENEFIT: LegalityFailure = { code: 'nothing-to-gain', reason: 'no code that a bailout would remove' };
const NOT_A_BRANCH: LegalityFailure = {
  code: 'not-a-branch',
  reason: 'its target through a terminator other than br or switch',
};

/** Plans the bailouts of `func` without modifying it, so previews can call this too. Requires counts. */
export function planBailouts(module: LlvmModule, func: Func, options: PlanOptions): BailoutPlan {
  const { threshold, explicitEdges, candidateBlocks = func.blocks } = options;
  const candidates =
    explicitEdges ?? new Set(candidateBlocks.flatMap((block) => findColdEdges(module, func, block, threshold)));
  const failure = candidates.size > 0 ? checkFunctionSplittable(module, func) : null;
  if (candidates.size === 0 || failure) return { ...createEmptyPlan(), failure };
  const recursiveTailCalls = func.blocks.flatMap((block) => findRecursiveTailCall(module, block) ?? []);
  const optimisticPlan = planLegalBailouts(func, candidates, findIllegalBailoutTargets(module, func, []), options);
  const region = new Set(optimisticPlan.liveState?.region);
  const clonedTailCalls = recursiveTailCalls.filter((call) => region.has(call.parent));
  const isSafe =
    optimisticPlan.liveState &&
    (clonedTailCalls.length === 0 || canLowerToSiblingCalls(module, func, optimisticPlan.liveState, clonedTailCalls));
  if (isSafe || recursiveTailCalls.length === 0) return optimisticPlan;
  return planLegalBailouts(func, candidates, findIllegalBailoutTargets(module, func, recursiveTailCalls), options);
}

function createEmptyPlan(): BailoutPlan {
  return { bailouts: [], removedBlocks: [], missedEdges: new Map(), failure: null, liveState: null };
}

function planLegalBailouts(
  func: Func,
  candidates: ReadonlySet<Edge>,
  failuresByTarget: Map<Block, LegalityFailure>,
  { minSaving, explicitEdges }: PlanOptions,
): BailoutPlan {
  const basePlan = createEmptyPlan();
  const { missedEdges } = basePlan;
  const selectedEdges: Edge[] = [];
  const hotBlocks = new Set([func.entry]);
  for (const block of hotBlocks) {
    for (const edge of block.successors) {
      const edgeFailure = candidates.has(edge) && checkBailoutEdge(edge, failuresByTarget, explicitEdges !== undefined);
      if (edgeFailure) missedEdges.set(edge, edgeFailure);
      if (edgeFailure === null) selectedEdges.push(edge);
      else hotBlocks.add(edge.to);
    }
  }
  // A zero-count block may be retained for a landing pad or a missed edge. Other bailouts to it then remove nothing.
  for (const edge of selectedEdges)
    if (!explicitEdges && edge.to.count === 0 && hotBlocks.has(edge.to)) missedEdges.set(edge, NO_BENEFIT);
  const bailouts = selectedEdges.filter((edge) => !missedEdges.has(edge));
  if (bailouts.length === 0) return basePlan;

  const removedBlocks = func.blocks.filter((block) => !hotBlocks.has(block));
  const savedFraction = countBlockInstructions(removedBlocks) / countBlockInstructions(func.blocks);
  if (!explicitEdges && savedFraction < minSaving) {
    const reason = `only ${Math.floor(savedFraction * 100)}% of its instructions reachable solely through cold edges, too few for a continuation`;
    return { ...basePlan, failure: { code: 'small-saving', reason, value: savedFraction, threshold: minSaving } };
  }
  const liveState = computeLiveState(func, bailouts, hotBlocks);
  if ('code' in liveState) return { ...basePlan, failure: liveState };
  return { bailouts, removedBlocks, missedEdges, failure: null, liveState };
}

/**
 * A bailout runs the remainder of the call in the continuation, so the count of an edge in a loop is compared with
 * `func.entryCount`, not with the iteration count. The most likely successor is never cold.
 */
function findColdEdges(module: LlvmModule, func: Func, block: Block, threshold: number): Edge[] {
  const { successors, terminator, count } = block;
  if (successors.length < 2 || !(count > 0) || block.estimated || !hasBranchTerminator(block)) return [];
  if (!(sumSuccessorWeights(block) > 0) || getWeights(module.metadata, terminator)?.expected) return [];
  // The epsilon absorbs rounding errors in derived counts.
  const maxColdCount = threshold * Math.min(count, func.entryCount) * (1 + 1e-9);
  const mostLikelyEdge = successors.reduce((best, edge) => (edge.weight > best.weight ? edge : best));
  const nonColdTargets = new Set(
    successors.filter((edge) => edge === mostLikelyEdge || edge.count > maxColdCount).map((edge) => edge.to),
  );
  return successors.filter((edge) => !nonColdTargets.has(edge.to) && !findContinuationCall(edge.to));
}

function checkBailoutEdge(
  edge: Edge,
  failuresByTarget: Map<Block, LegalityFailure>,
  isExplicit: boolean,
): LegalityFailure | null {
  if (!hasBranchTerminator(edge.from)) return NOT_A_BRANCH;
  return !isExplicit && isTrivialExit(edge.to) ? NO_BENEFIT : (failuresByTarget.get(edge.to) ?? null);
}

function hasBranchTerminator({ terminator }: Block): boolean {
  return terminator.op === 'br' || terminator.op === 'switch';
}

/** A direct return is cheaper than a continuation call, and LLVM optimizes on the basis of `unreachable`. */
function isTrivialExit(start: Block): boolean {
  for (let block = start, jumpCount = 0; jumpCount <= MAX_JUMPS; block = block.successors[0].to, jumpCount++) {
    let instruction = block.firstNonPhi;
    while (instruction && (instruction.role !== 'executable' || isLifetimeMarker(instruction)))
      instruction = instruction.next;
    if (instruction?.op === 'ret' || instruction?.op === 'unreachable') return true;
    if (instruction?.op !== 'br' || block.successors.length > 1) break;
  }
  return false;
}

function countBlockInstructions(blocks: readonly Block[]): number {
  return blocks.reduce((size, block) => size + countExecutableInstructions(block), 0);
}
