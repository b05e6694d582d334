import type { Block } from '../../../core/ir/block.ts';
import type { Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import { getArcs, collectChains, getBlockDetail, getNextTranslation } from './links.ts';
import { getExecutionCount } from './listing.ts';

/** Flow conservation state of the arcs out of a block or into a chain. `arcs` are those without a measured count. */
interface FlowBalance {
  arcs: Edge[];
  remainingCount: number;
  unknownArcCount: number;
}

export function assignBlockCounts(func: Func): void {
  for (const block of func.blocks) block.count = getExecutionCount(getBlockDetail(block));
}

/** Sets block and arc counts. An arc without a TransCFG weight is inferred from the counts of its endpoints. */
export function assignRegionCounts(func: Func): void {
  assignBlockCounts(func);
  for (const block of func.blocks) for (const edge of block.successors) edge.count = edge.weight;
  const chains = collectChains(func);
  inferArcCounts(func, chains);
  for (const chain of chains) assignGuardFailureCounts(chain);
}

function createBalance(count: number, arcs: Edge[]): FlowBalance {
  const unknownArcs = arcs.filter((arc) => Number.isNaN(arc.count));
  return {
    arcs: unknownArcs,
    remainingCount: arcs.reduce((remainingCount, arc) => remainingCount - (arc.count || 0), count),
    unknownArcCount: unknownArcs.length,
  };
}

function getIncomingArcs(block: Block): Edge[] {
  return block.predecessors.filter((edge) => edge.kind === 'flow');
}

function inferArcCounts(func: Func, chains: Block[][]): void {
  const inflow = new Array<FlowBalance>(func.blockIdLimit);
  const outflow = new Array<FlowBalance>(func.blockIdLimit);
  for (const chain of chains) {
    const hitCount = chain.reduce((sum, member) => sum + member.count, 0);
    const balance = createBalance(hitCount, chain.flatMap(getIncomingArcs));
    for (const member of chain) {
      inflow[member.id] = balance;
      outflow[member.id] = createBalance(member.count, getArcs(member));
    }
  }
  // An entry is also reached from outside the region, so its count is only an upper bound for its incoming arcs.
  for (const entry of func.entries) inflow[entry.id].unknownArcCount = Infinity;

  const resolvedArcs = new Set<Edge>();
  const worklist = [...chains.map(([head]) => inflow[head.id]), ...func.blocks.map((block) => outflow[block.id])];
  const resolveArc = (arc: Edge, maxCount: number): void => {
    const endpoints = [outflow[arc.from.id], inflow[arc.to.id]];
    // Any block may take a side exit, so clamp the count to the remaining count of both endpoints.
    arc.count = Math.max(0, Math.round(Math.min(maxCount, endpoints[0].remainingCount, endpoints[1].remainingCount)));
    resolvedArcs.add(arc);
    for (const endpoint of endpoints) {
      endpoint.remainingCount -= arc.count || 0;
      if (--endpoint.unknownArcCount === 1) worklist.push(endpoint);
    }
  };
  const getUnresolvedArcs = (balance: FlowBalance): Edge[] => balance.arcs.filter((arc) => !resolvedArcs.has(arc));
  for (const balance of worklist)
    if (balance.unknownArcCount === 1) resolveArc(getUnresolvedArcs(balance)[0], Infinity);
  for (const block of func.blocks) {
    const arcs = getUnresolvedArcs(outflow[block.id]);
    const targetCapacity = arcs.reduce((sum, arc) => sum + inflow[arc.to.id].remainingCount, 0);
    const scale = targetCapacity > 0 ? outflow[block.id].remainingCount / targetCapacity : 0;
    for (const arc of arcs) resolveArc(arc, inflow[arc.to.id].remainingCount * scale);
  }
}

/** Sets each retranslation edge's count: the hits of later members, minus the arcs that enter `chain` at them. */
function assignGuardFailureCounts(chain: Block[]): void {
  let fallThroughCount = 0;
  for (const member of chain.toReversed()) {
    if (getNextTranslation(member)) member.successors[0].count = Math.max(0, fallThroughCount);
    fallThroughCount += getIncomingArcs(member).reduce((hitCount, arc) => hitCount - arc.count, member.count);
  }
}
