import type { GraphNode, GraphOptions } from '../../../shared/graph.ts';
import type { DominatorTree } from '../analysis/dominators.ts';
import { computeReversePostorder } from '../analysis/order.ts';
import type { Block } from '../ir/block.ts';
import { rankBlocks } from './block-priority.ts';
import type { Structure } from './structures.ts';
import type { GraphInput } from './graph-input.ts';

const DEFAULT_MAX_NODES = 400;

/** The blocks that one node represents. */
export interface BlockGroup {
  id: string;
  kind: GraphNode['kind'];
  blocks: Block[];
}

/** Partitions the blocks into nodes, in listing order. */
export function collapseBlocks(
  input: GraphInput,
  tree: DominatorTree,
  structures: Structure[],
  options: GraphOptions,
): BlockGroup[] {
  const { func } = input;
  const groupByBlockId = new Array<BlockGroup | undefined>(func.blockIdLimit);
  const collapsedIds = new Set(options.folded);
  for (const structure of structures) {
    if (!collapsedIds.has(structure.id) || structure.blocks.some((block) => groupByBlockId[block.id])) continue;
    for (const block of structure.blocks) groupByBlockId[block.id] = structure;
  }

  const order = computeReversePostorder(func).concat(func.blocks.filter((block) => !tree.isReachable(block)));
  const ungroupedBlocks = order.filter((block) => !groupByBlockId[block.id]);
  const { rankedBlocks, getGroupKind } = rankBlocks(input, options);
  const preferredBlocks = func.entries.concat(rankedBlocks).filter((block) => !groupByBlockId[block.id]);
  for (const blocks of chooseGroups(ungroupedBlocks, new Set(preferredBlocks), tree, options)) {
    if (blocks.length === 1) continue;
    const group = { id: getGroupId(blocks), kind: getGroupKind(blocks), blocks };
    for (const block of blocks) groupByBlockId[block.id] = group;
  }
  const createSingletonGroup = (block: Block): BlockGroup => ({ id: block.label, kind: 'block', blocks: [block] });
  return [...new Set(func.blocks.map((block) => groupByBlockId[block.id] ?? createSingletonGroup(block)))];
}

function getGroupId(blocks: Block[]): string {
  return `[group] ${blocks[0].label}`;
}

/** Trims `visibleBlocks` to `options.maxNodes`, applies the user's expansions, and groups the remaining blocks. */
function chooseGroups(
  blocks: Block[],
  visibleBlocks: Set<Block>,
  tree: DominatorTree,
  options: GraphOptions,
): Block[][] {
  const limit = Math.max(options.maxNodes ?? DEFAULT_MAX_NODES, 1);
  const groupHiddenBlocks = (): Block[][] => {
    const hiddenBlocks = blocks.filter((block) => !visibleBlocks.has(block));
    return groupByDominator(hiddenBlocks, tree);
  };
  let groups = groupHiddenBlocks();
  while (visibleBlocks.size > 1 && visibleBlocks.size + groups.length > limit) {
    const retainedCount = Math.floor((visibleBlocks.size * limit * 0.98) / (visibleBlocks.size + groups.length));
    visibleBlocks = new Set([...visibleBlocks].slice(0, Math.max(retainedCount, 1)));
    groups = groupHiddenBlocks();
  }

  // Expand at most `limit` blocks of a group at a time; the remainder forms new groups.
  const expandedIds = new Set(options.unfolded);
  for (;;) {
    const expandedGroups = groups.filter((group) => expandedIds.has(getGroupId(group)));
    if (expandedGroups.length === 0) break;
    for (const group of expandedGroups) for (const block of group.slice(0, limit)) visibleBlocks.add(block);
    groups = groupHiddenBlocks();
  }

  const revealedLabels = new Set(options.reveal);
  if (revealedLabels.size === 0) return groups;
  return groups
    .map((group) => group.filter((block) => !revealedLabels.has(block.label)))
    .filter(({ length }) => length > 0);
}

/**
 * Creates at most two groups per visible block: the hidden blocks reached only from it, and the hidden join blocks that
 * it dominates. Grouping by connected component would merge all error paths into one node and create spurious cycles.
 */
function groupByDominator(hiddenBlocks: Block[], tree: DominatorTree): Block[][] {
  const groupByBlock = new Map<Block, Block[]>();
  const [branchGroups, joinGroups] = [new Map<Block | null, Block[]>(), new Map<Block | null, Block[]>()];
  for (const block of hiddenBlocks) {
    const parent = tree.getImmediateDominator(block);
    let group = parent && groupByBlock.get(parent);
    if (!group) {
      const parentBranchGroup = branchGroups.get(parent);
      const isBranch = block.predecessors.every(
        ({ from }) =>
          from === parent ||
          (parentBranchGroup && groupByBlock.get(from) === parentBranchGroup) ||
          tree.dominates(block, from),
      );
      const groups = isBranch || !tree.isReachable(block) ? branchGroups : joinGroups;
      groups.set(parent, (group = groups.get(parent) ?? []));
    }
    group.push(block);
    groupByBlock.set(block, group);
  }
  return [...branchGroups.values(), ...joinGroups.values()];
}
