import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import { findUnreachableBlocks } from '../../../core/transform/prune-unreachable.ts';
import { getArcs, collectChains, getBlockDetail, getListingDetail, getNextTranslation } from './links.ts';

/** Checks HHVM's region invariants, using its numbering. `verify` already covers invariant 3 and edge symmetry. */
export function checkRegionInvariants(func: Func): string[] {
  const { blocks } = func;
  if (blocks.length === 0) return ['the region has no blocks (invariant 1)'];
  if (new Set(blocks.map((block) => getBlockDetail(block).id)).size < blocks.length) {
    return ['two blocks have the same ID (invariant 2)'];
  }
  const branchingBlock = blocks.find(hasChainBranch);
  if (branchingBlock) return [`the retranslation chain branches at block ${branchingBlock.label} (invariant 11)`];
  if (collectChains(func).reduce((total, chain) => total + chain.length, 0) < blocks.length) {
    return ['a retranslation chain is a cycle (invariant 10)'];
  }
  const { kind, chained } = getListingDetail(func);
  if (kind === 'cfg') return [];

  const errors: string[] = [];
  const reportBlocks = (invalidBlocks: Iterable<Block>, message: string): void => {
    for (const block of invalidBlocks) errors.push(`block ${block.label} ${message}`);
  };
  if (chained)
    reportBlocks(blocks.filter(hasUnchainedSuccessors), 'has two successors with the same source key (invariant 5)');
  reportBlocks(findUnreachableBlocks(func)?.removedBlocks ?? [], 'is unreachable from the entry (invariant 7)');
  reportBlocks(findMisorderedBlocks(func), 'precedes all of its predecessors (invariant 8)');
  return errors;
}

export function hasUnchainedSuccessors(block: Block): boolean {
  const arcs = getArcs(block);
  return arcs.length > 1 && new Set(arcs.map(({ to }) => getBlockDetail(to).key)).size < arcs.length;
}

function hasChainBranch(block: Block): boolean {
  const countRetranslationEdges = (edges: Block['successors']): number =>
    edges.filter((edge) => edge.kind === 'retranslation').length;
  return (
    countRetranslationEdges(block.predecessors) > 1 ||
    countRetranslationEdges(block.successors) > (getNextTranslation(block) ? 1 : 0)
  );
}

function findMisorderedBlocks(func: Func): Block[] {
  const hasEarlierPredecessor = new Uint8Array(func.blockIdLimit);
  for (const entry of func.entries) hasEarlierPredecessor[entry.id] = 1;
  return func.blocks.filter((block) => {
    const isMisordered = hasEarlierPredecessor[block.id] === 0;
    for (const { to } of block.successors) hasEarlierPredecessor[to.id] = 1;
    return isMisordered;
  });
}
