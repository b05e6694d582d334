import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { formatPlural } from '../../../../../shared/plural.ts';
import type { Loop, LoopForest } from '../../../../core/analysis/loops.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import { estimateBlockSize } from '../../transform/code-size.ts';
import { duplicateBlock, isRedirectable, findNonDuplicableInstruction } from '../../transform/duplicate-block.ts';
import { dropLoopLocalScopes } from '../../transform/noalias-scopes.ts';
import { sortByBenefitPerSize, type Candidate } from '../profitability.ts';
import type { SpecializationState } from './state.ts';
import { coverSwitch } from './covered-switch.ts';
import { defineStage } from './stage.ts';

const MIN_HOT_CASES = 3;
/** Maximum instructions from the end of a handler to the switch. */
const MAX_DISPATCH_SIZE = 30;
/** Instructions in a lowered switch: a bounds check, a table load and a jump. The jump table is not counted. */
const SWITCH_SIZE = 5;
/** Saved per execution, besides the jump to the shared dispatch block: each handler's jump has its own history. */
const MISPREDICTIONS_PER_DISPATCH = 1 / 16;
const MIN_HANDLER_FRACTION = 0.02;
/**
 * Limit on loop-carried values times handlers. Each handler needs a phi per value, and the back end may emit the
 * register copies for all of them before every duplicated jump, which above this limit outweighs the benefit.
 */
const MAX_PHIS = 64;
/** Up to this many loop-carried values stay in fixed registers, so `MAX_PHIS` does not apply. */
const MAX_REGISTER_VALUES = 2;

type MemberName = 'tail-duplication' | 'switch-covering';

interface HandlerCandidate extends Candidate {
  edge: Edge;
}

export const dispatchStage = defineStage(
  [
    {
      name: 'tail-duplication',
      summary: "Duplicate an interpreter's dispatch switch into its hot handlers",
      enabledBy: ['dispatch'],
    },
    {
      name: 'switch-covering',
      summary: 'Add the missing cases to a dispatch switch to remove its bounds check',
      enabledBy: ['dispatch', 'tables'],
    },
  ],
  threadDispatch,
);

/** Tail-duplicates the dispatch switch of an interpreter loop into its hot handlers. Returns the modified blocks. */
function threadDispatch(state: SpecializationState, enabledNames: readonly MemberName[]): Block[] {
  const switches = state.getHotBlocks().filter((block) => isDispatch(state, block));
  if (switches.length === 0) return [];
  const forest = state.analyses.loops;
  const plans = switches.flatMap((dispatch) => {
    const loop = forest.getInnermostLoop(dispatch);
    const dispatchPath = loop ? findDispatchPath(state, forest, loop, dispatch) : [];
    return loop && dispatchPath.length > 0 && isWithinPhiLimit(state, loop, dispatch)
      ? { dispatch, dispatchPath, blocks: forest.getLoopBlocks(loop) }
      : [];
  });
  if (!enabledNames.includes('tail-duplication'))
    return plans.map(({ dispatch }) => dispatch).filter((dispatch) => coverSwitch(state, dispatch));
  const shouldCover = enabledNames.includes('switch-covering');
  const modifiedBlocks: Block[] = [];
  // Blocks cloned for an inner loop also belong to the enclosing loops.
  for (const { dispatchPath, blocks } of plans)
    modifiedBlocks.push(...duplicateDispatchPath(state, dispatchPath, [...blocks, ...modifiedBlocks], shouldCover));
  return modifiedBlocks;
}

function isWithinPhiLimit(state: SpecializationState, { header }: Loop, { terminator, successors }: Block): boolean {
  const [phiCount, handlerCount] = [header.getPhis().length, new Set(successors.map(({ to }) => to)).size];
  if (phiCount <= MAX_REGISTER_VALUES || phiCount * handlerCount <= MAX_PHIS) return true;
  const reason = `Dispatch threading would need ${formatPlural(phiCount, 'phi')} in each of ${handlerCount} handlers.`;
  state.emitMissedRemark(terminator, 'many-values', reason);
  return false;
}

function isDispatch(state: SpecializationState, { terminator, successors }: Block): boolean {
  return (
    terminator.op === 'switch' &&
    new Set(successors.filter((edge) => state.isHot(edge)).map(({ to }) => to)).size >= MIN_HOT_CASES
  );
}

const getLoweredSize = (block: Block): number =>
  estimateBlockSize(block) + (block.terminator.op === 'switch' ? SWITCH_SIZE - block.terminator.operands.length : 0);

const getHottestEdge = (edges: readonly Edge[]): Edge => edges.reduce((a, b) => (b.count > a.count ? b : a));

/** Returns the hot path that ends at `dispatch`, up to `MAX_DISPATCH_SIZE`. Empty unless it includes the loop header. */
function findDispatchPath(state: SpecializationState, forest: LoopForest, loop: Loop, dispatch: Block): Block[] {
  const dispatchPath: Block[] = [];
  let size = 0;
  for (let block = dispatch; forest.getInnermostLoop(block) === loop; block = getHottestEdge(block.predecessors).from) {
    if (
      dispatchPath.includes(block) ||
      !((size += getLoweredSize(block)) <= MAX_DISPATCH_SIZE) ||
      findNonDuplicableInstruction(state.module, block)
    )
      break;
    if (block !== dispatch && block.terminator.op === 'switch') break;
    dispatchPath.unshift(block);
  }
  return dispatchPath.includes(loop.header) ? dispatchPath : [];
}

function duplicateDispatchPath(
  state: SpecializationState,
  dispatchPath: Block[],
  loopBlocks: Block[],
  shouldCover: boolean,
): Block[] {
  const dispatch = dispatchPath[dispatchPath.length - 1];
  const handlers: HandlerCandidate[] = [];
  let size = 0;
  for (const block of dispatchPath.toReversed()) {
    size += getLoweredSize(block);
    const hottestEdge = getHottestEdge(block.predecessors);
    for (const edge of block.predecessors) {
      const isShared = edge === hottestEdge || dispatchPath.includes(edge.from);
      if (isShared || !state.isHot(edge) || edge.count < MIN_HANDLER_FRACTION * dispatch.count || !isRedirectable(edge))
        continue;
      const description = `Tail duplication of dispatch block ${dispatch.label} into block ${edge.from.label}`;
      handlers.push({
        edge,
        anchor: edge.from,
        code: 'threaded-dispatch',
        description,
        estimate: createEstimate({
          removedInstructions: edge.count,
          savedMispredictions: edge.count * MISPREDICTIONS_PER_DISPATCH,
          codeGrowth: size,
        }),
      });
    }
  }
  const acceptedEdges = sortByBenefitPerSize(handlers)
    .filter((handler) => state.tryAcceptCandidate(handler))
    .map(({ edge }) => edge);
  if (acceptedEdges.length === 0) return [];
  // A `noalias` scope declared in the loop holds for one iteration. After duplication it would span several.
  dropLoopLocalScopes(state.module.metadata, loopBlocks);
  // Only for threaded switches: without a bounds check, the back end would duplicate those that exceed `MAX_PHIS`.
  if (shouldCover) coverSwitch(state, dispatch);
  const modifiedBlocks: Block[] = [];
  let clones: Block[] = [];
  for (const block of dispatchPath) {
    const edges = [...clones.flatMap((clone) => clone.successors), ...acceptedEdges].filter(({ to }) => to === block);
    if (edges.length === 0) continue;
    clones = duplicateBlock(state.module, block, edges, 'thread');
    modifiedBlocks.push(block, ...clones);
  }
  return modifiedBlocks;
}
