import { sumChainCounts, computeExpectedGuardTests, type ChainMember } from '../../../core/analysis/chains.ts';
import { groupBy } from '../../../core/group-by.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import { getArcs, collectChains, getBlockDetail, formatBlockGuards, getListingDetail } from './links.ts';

const getSourceKey = (block: Block): string => getBlockDetail(block).key;

/** Merges the `chains` whose members are entries, or are successors of one block with the same source key. */
export function groupSiblings(func: Func, chains: Block[][]): Block[][] {
  if (getListingDetail(func).kind === 'catalog') return chains;
  const parent = Int32Array.from({ length: func.blockIdLimit }, (_, id) => id);
  const findRoot = ({ id }: Block): number => {
    while (parent[id] !== id) id = parent[id] = parent[parent[id]];
    return id;
  };
  const unionBlocks = (siblings: readonly Block[]): void => {
    for (const sibling of siblings) parent[findRoot(sibling)] = findRoot(siblings[0]);
  };
  chains.forEach(unionBlocks);
  unionBlocks(func.entries);
  for (const block of func.blocks) {
    const successors = getArcs(block).map((arc) => arc.to);
    if (successors.length > 1) groupBy(successors, getSourceKey).forEach(unionBlocks);
  }
  return [...groupBy(chains.flat(), findRoot).values()];
}

export function toChainMembers(blocks: Block[]): ChainMember[] {
  return blocks.map((block) => ({ guards: formatBlockGuards(block), count: block.count }));
}

/** Estimates the dynamic count of bytecode branches and guard tests. Unchained siblings are tried in listing order. */
export function estimateBranchCount(func: Func): number {
  const branchingBlocks = func.blocks.filter(
    (block) => new Set(getArcs(block).map(({ to }) => getSourceKey(to))).size > 1,
  );
  const guardTestCounts = groupSiblings(func, collectChains(func))
    .map(toChainMembers)
    .map((chain) => (sumChainCounts(chain) === 0 ? 0 : sumChainCounts(chain) * computeExpectedGuardTests(chain)));
  return [...branchingBlocks.map(({ count }) => count), ...guardTestCounts].reduce((sum, count) => sum + count, 0);
}
