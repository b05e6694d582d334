import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import { estimateBlockSize } from '../../transform/code-size.ts';
import { duplicateBlock, isRedirectable, findNonDuplicableInstruction } from '../../transform/duplicate-block.ts';
import { SpecializationCostModel } from './cost-model.ts';
import { estimateCodegenNoise, sortByBenefitPerSize, type Candidate } from '../profitability.ts';
import type { SpecializationState } from './state.ts';
import { defineStage } from './stage.ts';

const MAX_DUPLICATED_SIZE = 40;
const MAX_BLOCKS = 8;
/** Maximum number of edges before the join block from which branch conditions are collected. */
const MAX_PREDECESSOR_DEPTH = 4;
/** Minimum edge probability for extending the path through a branch that does not fold. */
const MIN_EDGE_PROBABILITY = 0.8;

/** LLVM's jump threading duplicates a block of up to this size, unless the branch leads to a loop header. */
const MAX_LLVM_DUPLICATED_SIZE = 6;
/** The clone ends in a jump, which block placement removes about half of the time. */
const JUMP_COST = 0.5;

/** A block on the threaded path, with the index of the successor that continues the path. */
interface PathBlock {
  block: Block;
  successorIndex: number;
  isBranchFolded: boolean;
}

interface ThreadingCandidate extends Candidate {
  entry: Edge;
  pathBlocks: PathBlock[];
}

export const jumpThreadingStage = defineStage(
  [
    {
      name: 'jump-threading',
      summary: 'Duplicate a join block for a hot edge that determines its branch',
      enabledBy: ['tails'],
    },
  ],
  threadJumps,
);

/** Jump threading: duplicates a join block for each hot edge that determines a branch. Returns the modified blocks. */
function threadJumps(state: SpecializationState): Block[] {
  const rpoIndexByBlock = new Map(state.analyses.reversePostorder.map((block, i) => [block, i]));
  const isLoopHeader = (block: Block): boolean =>
    !block.predecessors.every(({ from }) => (rpoIndexByBlock.get(from) ?? NaN) < (rpoIndexByBlock.get(block) ?? NaN));
  // Duplicating a loop header would make the loop irreducible.
  const canDuplicate = (block: Block): boolean =>
    !isLoopHeader(block) && !findNonDuplicableInstruction(state.module, block);
  const joinBlocks = state.getHotBlocks().filter((block) => block.predecessors.length > 1 && canDuplicate(block));
  const entryEdges = joinBlocks.flatMap((join) =>
    join.predecessors.filter((edge) => state.isHot(edge) && isRedirectable(edge)),
  );
  const minBenefit = estimateCodegenNoise(state.func);
  const modifiedBlocks: Block[] = [];
  const duplicatedBlocks = new Set<Block>();
  for (const candidate of sortByBenefitPerSize(
    entryEdges.flatMap((entry) => findThreadingCandidate(state, entry, canDuplicate, isLoopHeader) ?? []),
  )) {
    const { entry, pathBlocks } = candidate;
    // An earlier duplication may have removed the counts that this candidate's benefit was computed from.
    if (duplicatedBlocks.has(entry.from) || entry.to.predecessors.length < 2 || !isPathIntact(candidate)) continue;
    if (!state.tryAcceptCandidate({ ...candidate, minBenefit })) continue;
    for (const { block } of pathBlocks) duplicatedBlocks.add(block);
    modifiedBlocks.push(...duplicatePath(state, candidate));
  }
  return modifiedBlocks;
}

/** Returns false if an earlier duplication redirected an edge of the path. */
function isPathIntact({ pathBlocks }: ThreadingCandidate): boolean {
  return pathBlocks.every(
    ({ block, successorIndex }, i) =>
      i + 1 === pathBlocks.length || block.successors[successorIndex].to === pathBlocks[i + 1].block,
  );
}

/** Returns the path from `entry` to the last branch that folds on it, or null if none folds. */
function findThreadingCandidate(
  state: SpecializationState,
  entry: Edge,
  canDuplicate: (block: Block) => boolean,
  isLoopHeader: (block: Block) => boolean,
): ThreadingCandidate | null {
  const costModel = new SpecializationCostModel(state.module);
  for (let edge = entry, depth = 0; depth < MAX_PREDECESSOR_DEPTH; edge = edge.from.predecessors[0], depth++) {
    costModel.facts.assumeEdge(edge);
    if (edge.from.predecessors.length !== 1) break;
  }
  const pathBlocks: PathBlock[] = [];
  let candidate: ThreadingCandidate | null = null;
  let [size, benefit, pathCount] = [0, 0, entry.count];
  for (let edge = entry; pathBlocks.length < MAX_BLOCKS && canDuplicate(edge.to);) {
    const block = edge.to;
    if (!((size += estimateBlockSize(block)) <= MAX_DUPLICATED_SIZE)) break;
    const index = edge.predecessorIndex;
    for (const phi of block.getPhis()) costModel.knownValues.set(phi, costModel.resolveValue(phi.operands[index]));
    const evaluation = costModel.evaluateBlock(block);
    benefit += evaluation.benefit * pathCount;
    edge = evaluation.takenEdge ?? block.successors.reduce((a, b) => (b.count > a.count ? b : a));
    pathBlocks.push({
      block,
      successorIndex: block.successors.indexOf(edge),
      isBranchFolded: evaluation.takenEdge !== null,
    });
    if (evaluation.takenEdge) {
      const blocksText = entry.to === block ? `block ${block.label}` : `blocks ${entry.to.label} to ${block.label}`;
      const description = `Jump threading through ${blocksText} from block ${entry.from.label}`;
      candidate = {
        entry,
        pathBlocks: pathBlocks.slice(),
        anchor: block,
        code: 'duplicated-tail',
        description,
        estimate: createEstimate({
          removedInstructions: benefit,
          addedInstructions: pathCount * JUMP_COST,
          codeGrowth: size,
        }),
        isRedundant:
          size <= MAX_LLVM_DUPLICATED_SIZE &&
          pathBlocks.every(({ isBranchFolded }) => isBranchFolded) &&
          !isLoopHeader(edge.to),
      };
    } else {
      if (!(edge.count >= MIN_EDGE_PROBABILITY * block.count)) break;
      pathCount *= edge.count / block.count;
      costModel.facts.assumeEdge(edge);
    }
  }
  return candidate;
}

function duplicatePath({ module }: SpecializationState, { entry, pathBlocks }: ThreadingCandidate): Block[] {
  const modifiedBlocks: Block[] = [];
  let edge = entry;
  for (const { block, successorIndex, isBranchFolded } of pathBlocks) {
    if (edge.to !== block || block.predecessors.length < 2) break;
    const [clone] = duplicateBlock(module, block, [edge], 'tail');
    if (isBranchFolded) distributeEdgeCounts(block, clone, successorIndex);
    modifiedBlocks.push(block, clone, ...block.successors.map(({ to }) => to));
    edge = clone.successors[successorIndex];
  }
  return modifiedBlocks;
}

/** Assigns the entire count of `clone` to `successorIndex`. `block` keeps the counts of the other successors. */
function distributeEdgeCounts(block: Block, clone: Block, successorIndex: number): void {
  block.successors.forEach((edge, i) => {
    const clonedEdge = clone.successors[i];
    const totalCount = edge.count + clonedEdge.count;
    clonedEdge.weight = clonedEdge.count = i === successorIndex ? clone.count : 0;
    edge.count = Math.max(0, totalCount - clonedEdge.count);
  });
  if (block.successors.some(({ count }) => count >= 1)) for (const edge of block.successors) edge.weight = edge.count;
}
