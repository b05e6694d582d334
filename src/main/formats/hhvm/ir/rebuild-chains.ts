import { computeReversePostorder } from '../../../core/analysis/order.ts';
import type { Block } from '../../../core/ir/block.ts';
import { addEdge, type Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import { removeUnreachableBlocks } from '../../../core/transform/prune-unreachable.ts';
import { getArcs, collectChains, getBlockDetail, findOtherEntries, getFixedEntry } from './links.ts';

export interface RebuildChainsResult {
  changed: boolean;
  /** Members of `chains` that became unreachable and were therefore removed. */
  unreachableBlocks: Block[];
}

/**
 * Replaces the retranslation chains of `func` with `chains`, removes the blocks that are in none, and sorts the rest.
 * Each arc is redirected to the earliest member that it could reach before, so every input still reaches its
 * translation. `getTarget` may first retarget an arc within its old chain, or return null to remove it.
 */
export function rebuildChains(
  func: Func,
  chains: Block[][],
  getTarget: (arc: Edge) => Block | null = (arc) => arc.to,
): RebuildChainsResult {
  const originalBlocks = func.blocks.map((block) => ({ block, successors: block.successors }));
  const chainByBlockId = new Array<Block[] | undefined>(func.blockIdLimit);
  const indexInChain = new Int32Array(func.blockIdLimit);
  for (const chain of chains) {
    chain.forEach((member, i) => {
      chainByBlockId[member.id] = chain;
      indexInChain[member.id] = i;
    });
  }
  const getEarlierMember = (a: Block | undefined, b: Block): Block =>
    a && indexInChain[a.id] < indexInChain[b.id] ? a : b;
  const newTargets = new Array<Block | undefined>(func.blockIdLimit);
  for (const oldChain of collectChains(func)) {
    let earliestBlock: Block | undefined;
    for (const member of oldChain.reverse()) {
      if (chainByBlockId[member.id]) earliestBlock = getEarlierMember(earliestBlock, member);
      newTargets[member.id] = earliestBlock;
    }
  }

  const arcs = func.blocks.map((block) => {
    const arcsByChain = new Map<Block[] | undefined, { to: Block; weight: number }>();
    for (const arc of chainByBlockId[block.id] ? getArcs(block) : []) {
      const target = getTarget(arc);
      const to = target && newTargets[target.id];
      if (!to) continue;
      const existingArc = arcsByChain.get(chainByBlockId[to.id]);
      arcsByChain.set(chainByBlockId[to.id], {
        to: getEarlierMember(existingArc?.to, to),
        weight: arc.weight + (existingArc?.weight ?? 0),
      });
    }
    return [...arcsByChain.values()].sort((a, b) => getBlockDetail(a.to).id - getBlockDetail(b.to).id);
  });
  const preservesEntry = getFixedEntry(func) && chainByBlockId[func.entry.id];
  const entry = preservesEntry ? func.entry : func.entries.map((block) => newTargets[block.id]).find(Boolean);

  // Rebuilding all edges takes linear time regardless of fan-in and fan-out.
  for (const block of func.blocks) [block.predecessors, block.successors] = [[], []];
  for (const chain of chains) {
    for (let i = 1; i < chain.length; i++) addEdge(chain[i - 1], chain[i]).kind = 'retranslation';
  }
  originalBlocks.forEach(({ block }, i) => {
    for (const { to, weight } of arcs[i]) addEdge(block, to).weight = weight;
    if (!chainByBlockId[block.id]) func.removeBlock(block);
  });
  sortBlocks(func, entry ?? func.entry);

  const isUnchanged = ({ block, successors }: (typeof originalBlocks)[number], i: number): boolean =>
    block === func.blocks[i] && hasSameEdges(successors, block.successors);
  return {
    changed: !originalBlocks.every(isUnchanged),
    unreachableBlocks: chains.flat().filter((block) => block.func === null),
  };
}

/** Removes unreachable blocks and sorts the rest in reverse postorder, with `entry` first. */
function sortBlocks(func: Func, entry: Block): void {
  const moveEntryBlockFirst = (): void => void (func.entry === entry || func.insertBlock(entry, func.entry));
  moveEntryBlockFirst();
  func.secondaryEntries = findOtherEntries(func);
  removeUnreachableBlocks(func);
  for (const block of computeReversePostorder(func)) func.insertBlock(block);
  moveEntryBlockFirst();
  func.secondaryEntries = findOtherEntries(func);
}

function hasSameEdges(a: Edge[], b: Edge[]): boolean {
  return a.length === b.length && a.every((edge, i) => edge.to === b[i].to && edge.kind === b[i].kind);
}
