import { isRegionExit, getBlockDetail } from '../../ir/links.ts';
import { groupBy } from '../../../../core/group-by.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';

export type SelectOptions = {
  minBlockPercent: number;
  minArcProbability: number;
  maxInstructions: number;
};

/** HHVM follows four cases plus the default. A TransCFG does not distinguish the default from a case. */
const MAX_SWITCH_TARGETS = 5;
const MIN_SWITCH_COVERAGE = 0.75;

/** Returns the nodes of the region at `head` in selection order; none if `head` exceeds `options.maxInstructions`. */
export function selectHotCfg(head: Block, startedKeys: ReadonlySet<string>, options: SelectOptions): Block[] {
  const minWeight = (head.count * options.minBlockPercent) / 100;
  const { key } = getBlockDetail(head);
  const isEligible = (node: Block): boolean =>
    !(node.count < minWeight) && (getBlockDetail(node).key === key || !startedKeys.has(getBlockDetail(node).key));
  const { forwardArcs, inDegrees } = findForwardArcs(head, isEligible);

  const selectedNodes: Block[] = [];
  const reachable = new Set([head]);
  let remainingInstructions = options.maxInstructions;
  const queue = [head];
  for (const node of queue) {
    const instructionCount = node.getInstructions().length;
    const isAdded = reachable.has(node) && instructionCount <= remainingInstructions;
    if (isAdded) {
      remainingInstructions -= instructionCount;
      selectedNodes.push(node);
    }
    for (const { to } of forwardArcs.get(node) ?? []) {
      if (isAdded) reachable.add(to);
      const inDegree = (inDegrees.get(to) ?? 0) - 1;
      inDegrees.set(to, inDegree);
      if (inDegree === 0) queue.push(to);
    }
  }
  return selectedNodes;
}

/** Returns the outgoing arcs of `node` that a region may include. */
export function getEligibleArcs(node: Block): Edge[] {
  if (isRegionExit(node)) return [];
  if (node.terminator.op !== 'Switch') return node.successors;
  const sumCounts = (arcs: Edge[]): number => arcs.reduce((sum, arc) => sum + (arc.count || 0), 0);
  const cases = [...groupBy(node.successors, (arc) => getBlockDetail(arc.to).key).values()].sort(
    (a, b) => sumCounts(b) - sumCounts(a),
  );
  const hottestArcs = cases.slice(0, MAX_SWITCH_TARGETS).flat();
  return sumCounts(hottestArcs) < MIN_SWITCH_COVERAGE * sumCounts(node.successors) ? [] : hottestArcs;
}

/** Runs a depth-first search from `head`. Returns each node's outgoing non-back arcs and its in-degree over them. */
function findForwardArcs(
  head: Block,
  isEligible: (node: Block) => boolean,
): { forwardArcs: Map<Block, Edge[]>; inDegrees: Map<Block, number> } {
  const forwardArcs = new Map<Block, Edge[]>();
  const inDegrees = new Map<Block, number>();
  const onPath = new Set<Block>();
  const path: { node: Block; unvisitedArcs: Edge[] }[] = [];
  const pushNode = (node: Block): void => {
    forwardArcs.set(node, []);
    onPath.add(node);
    path.push({ node, unvisitedArcs: getEligibleArcs(node).toReversed() });
  };
  pushNode(head);
  while (path.length > 0) {
    const { node, unvisitedArcs } = path[path.length - 1];
    const arc = unvisitedArcs.pop();
    if (!arc) {
      onPath.delete(node);
      path.pop();
    } else if (!onPath.has(arc.to) && isEligible(arc.to)) {
      forwardArcs.get(node)?.push(arc);
      inDegrees.set(arc.to, (inDegrees.get(arc.to) ?? 0) + 1);
      if (!forwardArcs.has(arc.to)) pushNode(arc.to);
    }
  }
  return { forwardArcs, inDegrees };
}
