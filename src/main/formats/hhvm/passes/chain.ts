import { sumChainCounts, computeExpectedGuardTests, sortHottestFirst } from '../../../core/analysis/chains.ts';
import { assignBlockCounts } from '../ir/counts.ts';
import { subsumesGuards, MAX_COMPARED_MEMBERS } from '../ir/guards.ts';
import { collectChains, getBlockDetail, getListingDetail, getFixedEntry, moveEntryToFront } from '../ir/links.ts';
import { rebuildChains } from '../ir/rebuild-chains.ts';
import { toChainMembers, groupSiblings } from '../ir/siblings.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import { rejectTransCfg, reportUnreachableBlocks, TRANS_CFG_UNSUPPORTED_MESSAGE } from './region-support.ts';
import type { FunctionPass, PassContext } from '../../../core/pass/pass.ts';
import {
  editChain,
  isManualEdit,
  CHAIN_EDIT_OPTIONS,
  type ChainEditOptions,
  type ChainEditor,
} from '../../common/edit-chain.ts';

type ChainOptions = ChainEditOptions & { loops: boolean };
type ChainContext = PassContext<ChainOptions>;

export const chainPass: FunctionPass<ChainOptions> = {
  scope: 'function',
  name: 'chain',
  summary: 'Chain the translations of each source location in descending order of execution count',
  options: {
    ...CHAIN_EDIT_OPTIONS,
    loops: {
      default: true,
      help: 'Sort by descending count. If false, block order is preserved, so an acyclic region remains acyclic',
    },
  },
  run(func, context) {
    if (isManualEdit(context.options)) return editChain(func, context, createRegionChainEditor(func, context));
    if (rejectTransCfg(func, context)) return false;
    assignBlockCounts(func);
    const indexByBlockId = new Int32Array(func.blockIdLimit);
    func.blocks.forEach((block, index) => (indexByBlockId[block.id] = index));
    const existingChains = collectChains(func);
    const existingChainsByHead = new Map(existingChains.map((chain) => [chain[0], chain]));
    const chains = groupSiblings(func, existingChains).map((group) => {
      if (group.length === 1) return group;
      const chain = context.options.loops
        ? sortHottestFirst(group, (block) => block.count)
        : group.toSorted((a, b) => indexByBlockId[a.id] - indexByBlockId[b.id]);
      moveEntryToFront(func, chain);
      reportChain(func, group, chain, existingChainsByHead.get(group[0])?.length === group.length, context);
      return chain;
    });
    func.detail = { ...getListingDetail(func), chained: true };
    return reportUnreachableBlocks(func, rebuildChains(func, chains), context);
  },
};

function reportChain(
  func: Func,
  oldOrder: Block[],
  newOrder: Block[],
  wasLinked: boolean,
  context: ChainContext,
): void {
  const ids = newOrder
    .slice(0, MAX_COMPARED_MEMBERS)
    .map((block) => block.label)
    .join(', ');
  const weight = sumChainCounts(toChainMembers(newOrder));
  const { key } = getBlockDetail(newOrder[0]);
  if (wasLinked && newOrder.every((block, i) => block === oldOrder[i])) {
    const reason = `The chain at ${key} is already in order: ${ids}.`;
    context.emitRemark(func.name, { kind: 'missed', code: 'already-chained', reason, weight, anchor: newOrder[0] });
  } else {
    const [oldGuardTestCount, newGuardTestCount] = [oldOrder, newOrder].map((blocks) =>
      computeExpectedGuardTests(toChainMembers(blocks)),
    );
    const costText =
      newGuardTestCount >= 0
        ? ` Guard tests per entry: ${newGuardTestCount.toFixed(2)} (previously ${oldGuardTestCount.toFixed(2)}).`
        : '';
    const reason = `The chain at ${key} has the order ${ids}.${costText}`;
    const [value, threshold] = newGuardTestCount >= 0 ? [newGuardTestCount, oldGuardTestCount] : [];
    context.emitRemark(func.name, {
      kind: 'applied',
      code: 'chained',
      reason,
      value,
      threshold,
      weight,
      anchor: newOrder[0],
    });
  }
  reportShadowedMembers(func, newOrder, context);
}

function reportShadowedMembers(func: Func, chain: Block[], context: ChainContext): void {
  const leadingMembers = chain.slice(0, MAX_COMPARED_MEMBERS).map(getBlockDetail);
  chain.forEach((block, index) => {
    const shadowingMember = leadingMembers.find(
      (earlierMember, i) => i < index && subsumesGuards(earlierMember, getBlockDetail(block)),
    );
    if (!shadowingMember) return;
    const reason = `Translation ${shadowingMember.id} shadows ${block.label}: it precedes it and accepts a superset of its inputs.`;
    context.emitRemark(func.name, { kind: 'missed', code: 'shadowed', reason, weight: block.count, anchor: block });
  });
}

function createRegionChainEditor(func: Func, context: ChainContext): ChainEditor {
  const isCfg = getListingDetail(func).kind === 'cfg';
  const entry = getFixedEntry(func);
  const replaceChain = (head: Block, members: Block[]): null => {
    const chains = collectChains(func).map((chain) => (chain[0] === head ? members : chain));
    reportUnreachableBlocks(func, rebuildChains(func, chains), context);
    return null;
  };
  return {
    reorderMembers(chain, order) {
      const blocks = order.map((member) => member.block);
      if (entry && blocks.indexOf(entry) > 0)
        return `Translation ${entry.label} is the region's entry, which must remain first.`;
      reportShadowedMembers(func, blocks, context);
      return replaceChain(chain[0].block, blocks);
    },
    removeMember(chain, member) {
      if (isCfg) return TRANS_CFG_UNSUPPORTED_MESSAGE;
      if (member.block === func.entry && chain.length === 1 && func.secondaryEntries.length === 0) {
        return `Translation ${member.localId} is the only entry of the region.`;
      }
      const remainingBlocks = chain.filter((other) => other !== member).map((other) => other.block);
      return replaceChain(chain[0].block, remainingBlocks);
    },
  };
}
