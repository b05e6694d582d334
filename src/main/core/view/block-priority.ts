import type { GraphOptions, GroupKind } from '../../../shared/graph.ts';
import type { Block } from '../ir/block.ts';
import { computeDistances, getMaxBlockCount, type GraphInput } from './graph-input.ts';

/** A block is cold if its count divided by the function's entry count is below this ratio. */
const COLD_RATIO = 0.001;
/** The hot path consists of the hottest blocks that account for this fraction of all block executions. */
const HOT_PATH_FRACTION = 0.9;
/** Unchanged blocks within this many edges of a changed block stay visible. */
const DIFF_CONTEXT_DISTANCE = 2;

/** Determines which blocks stay visible when the graph is collapsed. */
export interface BlockPriority {
  /** The candidates for a separate node, highest priority first. */
  rankedBlocks: Block[];
  /** Classifies a group of collapsed `blocks`. */
  getGroupKind(blocks: Block[]): GroupKind;
}

export function rankBlocks(input: GraphInput, options: GraphOptions): BlockPriority {
  const { func, previousStates } = input;
  const shouldCollapse = options.foldCold ?? true;
  const minCount = options.hotPath ? computeHotPathThreshold(func.blocks) : 0;
  const candidates = func.blocks.filter((block) => !(block.count < minCount));
  const compareByCount = (a: Block, b: Block): number => b.count - a.count;

  const isUnchanged = (block: Block): boolean => previousStates?.get(block)?.status === 'same';
  const changedBlocks = previousStates ? func.blocks.filter((block) => !isUnchanged(block)) : [];
  if (changedBlocks.length > 0) {
    const distance = computeDistances(func, changedBlocks, getContextNeighbors);
    const contextBlocks = candidates.filter((block) => !shouldCollapse || distance[block.id] <= DIFF_CONTEXT_DISTANCE);
    return {
      rankedBlocks: contextBlocks.sort((a, b) => distance[a.id] - distance[b.id] || compareByCount(a, b) || 0),
      getGroupKind: (blocks) => (blocks.every(isUnchanged) ? 'unchanged' : 'distant'),
    };
  }

  // If no block was executed, the threshold is 0 and no block is cold.
  const coldThreshold = (getMaxBlockCount(func.entries) || Math.min(getMaxBlockCount(func.blocks), 1)) * COLD_RATIO;
  const isCold = (block: Block): boolean => block.count < coldThreshold && !block.estimated;
  const depth = computeDistances(func, func.entries, (block) => block.successors.map((edge) => edge.to));
  const nonColdBlocks = candidates.filter((block) => !shouldCollapse || !isCold(block));
  return {
    rankedBlocks: nonColdBlocks.sort((a, b) => compareByCount(a, b) || depth[a.id] - depth[b.id] || 0),
    getGroupKind: (blocks) => (blocks.every(isCold) ? 'cold' : 'distant'),
  };
}

/** Ignores more than four successors or predecessors: the cases of a large switch are not useful diff context. */
function getContextNeighbors({ successors, predecessors }: Block): Block[] {
  const dropIfLarge = (blocks: Block[]): Block[] => (blocks.length <= 4 ? blocks : []);
  return dropIfLarge(successors.map((edge) => edge.to)).concat(dropIfLarge(predecessors.map((edge) => edge.from)));
}

/** Returns the minimum count of a block on the hot path. */
export function computeHotPathThreshold(blocks: readonly Block[]): number {
  const counts = Float64Array.from(blocks, (block) => block.count || 0).sort();
  let remainingColdCount = counts.reduce((sum, count) => sum + count, 0) * (1 - HOT_PATH_FRACTION);
  // Scale the cutoff down slightly, so that blocks with an equal count are included despite rounding errors.
  return (counts.find((count) => (remainingColdCount -= count) < 0) ?? 0) * 0.999;
}
