import { sortHottestFirst } from '../../../../core/analysis/chains.ts';
import { assignBlockCounts } from '../../ir/counts.ts';
import { subsumesGuards, formatGuard, MAX_COMPARED_MEMBERS, getReferenceGuards } from '../../ir/guards.ts';
import { hasUnchainedSuccessors } from '../../ir/invariants.ts';
import { getArcs, collectChains, getBlockDetail, formatBlockGuards, moveEntryToFront } from '../../ir/links.ts';
import type { BlockDetail, Guard } from '../../ir/listing.ts';
import { rebuildChains } from '../../ir/rebuild-chains.ts';
import { TOP } from '../../ir/types.ts';
import { groupBy } from '../../../../core/group-by.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { rejectTransCfg, reportUnreachableBlocks } from '../region-support.ts';
import type { FunctionPass, PassContext } from '../../../../core/pass/pass.ts';
import { GuardWidener } from './guard-widener.ts';

type Options = { percent: number };
type Context = PassContext<Options>;

export const relaxGuardsPass: FunctionPass<Options> = {
  scope: 'function',
  name: 'relax-guards',
  summary: 'Widen over-specific guards and merge the translations that become equivalent',
  options: {
    percent: {
      default: 100,
      help: 'Widen a guard if it matches less than this percentage of the executions that the widened guard matches',
      min: 0,
      max: 100,
    },
  },
  run: relaxGuards,
};

function relaxGuards(func: Func, context: Context): boolean {
  if (rejectTransCfg(func, context)) return false;
  const unchainedBlock = func.blocks.find(hasUnchainedSuccessors);
  if (unchainedBlock) {
    const reason = 'Guard relaxation requires a chained region. Run the chain pass first.';
    context.emitRemark(func.name, { kind: 'missed', code: 'not-chained', reason, weight: func.entryCount });
  }
  const chains = collectChains(func);
  if (chains.length === func.blocks.length) return false;

  assignBlockCounts(func);
  const heads = new Array<Block>(func.blockIdLimit);
  for (const chain of chains) for (const member of chain) heads[member.id] = chain[0];
  const relaxedChains = chains.map((chain) => (chain.length > 1 ? relaxChain(func, chain, heads, context) : chain));
  const isUnchanged = (chain: Block[], chainIndex: number): boolean =>
    chain.every((block, i) => block === relaxedChains[chainIndex][i]);
  if (chains.every(isUnchanged)) return false;
  // A widened member may now accept inputs of arcs that used to skip it, so retarget every arc to the chain head.
  return reportUnreachableBlocks(
    func,
    rebuildChains(func, relaxedChains, (arc) => heads[arc.to.id]),
    context,
  );
}

/** Returns the members of `chain` that remain after merging, in their new order. */
function relaxChain(func: Func, chain: Block[], heads: Block[], context: Context): Block[] {
  const widener = new GuardWidener(chain, context.options.percent);
  const getWidenedGuards = (block: Block): Guard[] =>
    (getBlockDetail(block).guards ?? []).map((guard) => widener.widenGuard(guard));
  const getMergeKey = (block: Block): string | Block => {
    if (!getBlockDetail(block).guards) return block;
    const successors = new Set(getArcs(block).map((arc) => heads[arc.to.id].id));
    return [
      getWidenedGuards(block).map(formatGuard).sort(),
      [...successors].sort(),
      getReferenceGuards(getBlockDetail(block)),
    ].join('\n');
  };
  const groups = [...groupBy(moveEntryToFront(func, [...chain]), getMergeKey).values()];
  const acceptedCounts = new Map<Block, number>();
  for (const equivalentBlocks of groups) {
    const retainedMember = {
      ...getBlockDetail(equivalentBlocks[0]),
      ...(equivalentBlocks.length > 1 && { guards: getWidenedGuards(equivalentBlocks[0]) }),
    };
    const subsumedBlocks =
      chain.length > MAX_COMPARED_MEMBERS
        ? []
        : chain.filter((block) => subsumesMember(retainedMember, getBlockDetail(block)));
    acceptedCounts.set(equivalentBlocks[0], sumCounts([...new Set(equivalentBlocks.concat(subsumedBlocks))]));
  }
  const order = moveEntryToFront(
    func,
    sortHottestFirst([...acceptedCounts.keys()], (block) => acceptedCounts.get(block) ?? 0),
  );
  if (order.length === chain.length) reportUnmerged(func, chain, order, context);
  for (const equivalentBlocks of groups)
    if (equivalentBlocks.length > 1)
      mergeTranslations(func, equivalentBlocks, getWidenedGuards(equivalentBlocks[0]), heads, context);
  return order;
}

function sumCounts(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + block.count, 0);
}

/** As in HHVM, the count of `member` is attributed to `survivor` only if both guard the same locations. */
function subsumesMember(retainedMember: BlockDetail, member: BlockDetail): boolean {
  return retainedMember.guards?.length === member.guards?.length && subsumesGuards(retainedMember, member);
}

/** Merges `equivalentBlocks` into the first one, which gets `guards` and the IDs and weights of the others. */
function mergeTranslations(
  func: Func,
  equivalentBlocks: Block[],
  guards: Guard[],
  heads: Block[],
  context: Context,
): void {
  const [retainedMember, ...mergedBlocks] = equivalentBlocks;
  const merged = equivalentBlocks.flatMap((block) => [
    ...getBlockDetail(block).merged,
    ...(block === retainedMember ? [] : [getBlockDetail(block).id]),
  ]);
  const totalWeight = equivalentBlocks
    .map((block) => getBlockDetail(block).weight ?? NaN)
    .reduce((sum, weight) => sum + weight);
  retainedMember.detail = {
    ...getBlockDetail(retainedMember),
    guards: guards.filter(({ type }) => type !== TOP.text),
    merged: merged.sort((a, b) => a - b),
    weight: Number.isNaN(totalWeight) ? null : totalWeight,
    sideExits: equivalentBlocks.some((block) => getBlockDetail(block).sideExits),
  };
  const arcsByChainHead = new Map(getArcs(retainedMember).map((arc) => [heads[arc.to.id], arc]));
  for (const { to, weight } of mergedBlocks.flatMap(getArcs)) {
    const arc = arcsByChainHead.get(heads[to.id]);
    if (arc) arc.weight += weight;
  }
  const guardList = formatBlockGuards(retainedMember).join(', ') || 'no types';
  const reason = `Translation ${retainedMember.label} now tests ${guardList}, and replaces ${mergedBlocks.map((block) => block.label).join(', ')}.`;
  context.emitRemark(func.name, {
    kind: 'applied',
    code: 'guards-relaxed',
    reason,
    weight: sumCounts(mergedBlocks),
    anchor: retainedMember,
  });
}

function reportUnmerged(func: Func, chain: Block[], order: Block[], context: Context): void {
  const remarkFields = { weight: sumCounts(chain), anchor: chain[0] };
  const { key } = getBlockDetail(chain[0]);
  if (order.every((block, i) => block === chain[i])) {
    const reason = `No guard widened at ${key}: no two translations would have the same guards and successors.`;
    context.emitRemark(func.name, { kind: 'missed', code: 'nothing-to-merge', reason, ...remarkFields });
  } else {
    const reason = `Sorted the chain at ${key} by the count that each member's guards accept. Translation ${order[0].label} is now first.`;
    context.emitRemark(func.name, { kind: 'applied', code: 'reordered', reason, ...remarkFields });
  }
}
