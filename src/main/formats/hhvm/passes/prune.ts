import { formatPlural } from '../../../../shared/plural.ts';
import { checkRegionInvariants } from '../ir/invariants.ts';
import { getArcs, collectChains, getListingDetail } from '../ir/links.ts';
import { rebuildChains } from '../ir/rebuild-chains.ts';
import { TypeFlow } from '../ir/type-flow.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import { MIN_BLOCK_PERCENT, reportUnreachableBlocks } from './region-support.ts';
import type { FunctionPass, PassContext } from '../../../core/pass/pass.ts';

type Options = { minBlockPercent: number };
type Reporter = Pick<PassContext, 'emitRemark' | 'emitWarning'>;

export const prunePass: FunctionPass<Options> = {
  scope: 'function',
  name: 'prune',
  summary: 'Remove cold blocks and infeasible arcs',
  options: { minBlockPercent: MIN_BLOCK_PERCENT },
  run(func, context) {
    context.getAnalyses(func).ensureCounts();
    const changed = pruneInfeasibleArcs(func, context);
    if (getListingDetail(func).kind !== 'region') return changed;
    return pruneColdBlocks(func, (func.entry.count * context.options.minBlockPercent) / 100, context) || changed;
  },
};

/** Removes arcs whose types fail the target's guards and, except in a TransCFG, infeasible blocks. Requires counts. */
export function pruneInfeasibleArcs(func: Func, context: Reporter): boolean {
  const typeFlow = new TypeFlow(func);
  const newTargets = new Map<Edge, Block | null>();
  for (const arc of func.blocks.filter((block) => typeFlow.isReachable(block)).flatMap(getArcs)) {
    const newTarget = typeFlow.findFeasibleTarget(arc);
    if (newTarget === arc.to) continue;
    newTargets.set(arc, newTarget);
    const outcome = newTarget ? `is redirected to ${newTarget.label}` : 'is removed';
    const reason = `The types at the end of block ${arc.from.label} cannot pass the guards of block ${arc.to.label}, so the arc ${outcome}.`;
    context.emitRemark(func.name, {
      kind: 'applied',
      code: 'infeasible-arc',
      reason,
      weight: arc.count,
      anchor: arc.from,
    });
  }
  if (getListingDetail(func).kind === 'cfg') {
    for (const arc of newTargets.keys()) arc.remove();
    return newTargets.size > 0;
  }
  const infeasibleBlocks = func.blocks.filter((block) => !typeFlow.isReachable(block) && block !== func.entry);
  if (newTargets.size + infeasibleBlocks.length + checkRegionInvariants(func).length === 0) return false;
  const result = removeBlocks(func, infeasibleBlocks, (arc) =>
    newTargets.has(arc) ? (newTargets.get(arc) ?? null) : arc.to,
  );
  return reportUnreachableBlocks(
    func,
    { ...result, unreachableBlocks: infeasibleBlocks.concat(result.unreachableBlocks) },
    context,
  );
}

function pruneColdBlocks(func: Func, threshold: number, context: Reporter): boolean {
  const isCold = (block: Block): boolean => block.count < threshold;
  const requiredBlocks = findColdBlocksOnHotPaths(func, isCold);
  const coldBlocks = func.blocks.filter(isCold);
  for (const block of coldBlocks) {
    const remarkFields = { weight: block.count, value: block.count, threshold, anchor: block };
    const countText = `Block ${block.label} ran ${formatPlural(block.count, 'time')}`;
    context.emitRemark(
      func.name,
      requiredBlocks.has(block)
        ? {
            kind: 'missed',
            code: 'leads-to-hot-code',
            reason: `${countText}, but is on the path to a hotter block.`,
            ...remarkFields,
          }
        : {
            kind: 'applied',
            code: 'cold-block',
            reason: `${countText}, so it was removed: its incoming arcs now exit the region or go to the next translation.`,
            ...remarkFields,
          },
    );
  }
  const removedBlocks = coldBlocks.filter((block) => !requiredBlocks.has(block));
  return removedBlocks.length > 0 && reportUnreachableBlocks(func, removeBlocks(func, removedBlocks), context);
}

function removeBlocks(
  func: Func,
  blocks: Block[],
  getArcTarget?: (arc: Edge) => Block | null,
): ReturnType<typeof rebuildChains> {
  const removedBlocks = new Set(blocks);
  return rebuildChains(
    func,
    collectChains(func).map((chain) => chain.filter((block) => !removedBlocks.has(block))),
    getArcTarget,
  );
}

/** Returns the cold blocks needed to reach a hot block. The search follows edges out of cold blocks last. */
function findColdBlocksOnHotPaths(func: Func, isCold: (block: Block) => boolean): Set<Block> {
  const parentEdges = new Map<Block, Edge | null>(func.entries.map((entry) => [entry, null]));
  const isFromColdBlock = (edge: Edge): boolean => edge.kind === 'flow' && isCold(edge.from);
  const hotEdges: Edge[] = [];
  const coldEdges: Edge[] = [];
  const enqueueSuccessors = (block: Block): void =>
    block.successors.forEach((edge) => (isFromColdBlock(edge) ? coldEdges : hotEdges).push(edge));
  func.entries.forEach(enqueueSuccessors);
  for (let edge, coldEdgeIndex = 0; (edge = hotEdges.pop() ?? coldEdges[coldEdgeIndex++]);) {
    if (parentEdges.has(edge.to)) continue;
    parentEdges.set(edge.to, edge);
    enqueueSuccessors(edge.to);
  }
  const requiredBlocks = new Set<Block>();
  for (const block of func.blocks.filter((candidate) => !isCold(candidate))) {
    for (let edge = parentEdges.get(block); edge; edge = parentEdges.get(edge.from)) {
      if (isFromColdBlock(edge)) requiredBlocks.add(edge.from);
      parentEdges.set(edge.to, null);
    }
  }
  return requiredBlocks;
}
