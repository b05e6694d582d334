import { assertDefined } from '../../../../core/errors.ts';
import { toFunc } from '../../ir/graph.ts';
import { getBlockDetail, getListingDetail } from '../../ir/links.ts';
import { makeListing } from '../../ir/listing.ts';
import { compareKeys } from '../../ir/source-key.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { pruneInfeasibleArcs } from '../prune.ts';
import { getEligibleArcs, selectHotCfg, type SelectOptions } from './hot-cfg.ts';

export interface SelectedRegion {
  region: Func;
  /** The TransCFG node of each block of `region`, in block order. */
  nodes: Block[];
}

const NULL_REPORTER = { emitRemark: (): void => {}, emitWarning: (): void => {} };

/** Covers the nodes and arcs of `cfg`, which must have counts, with regions. Excludes cold and oversized nodes. */
export function formRegions(cfg: Func, options: SelectOptions): SelectedRegion[] {
  const nodes = cfg.blocks.toSorted(
    (a, b) =>
      compareKeys(getBlockDetail(a).key, getBlockDetail(b).key) ||
      b.count - a.count ||
      getBlockDetail(a).id - getBlockDetail(b).id,
  );
  const minWeight = (nodes[0].count * options.minBlockPercent) / 100;
  const coveredElements = new Set<Block | Edge>();
  const heads = new Set<Block>();
  const startedKeys = new Set<string>();
  const selections: SelectedRegion[] = [];
  for (const head of nodes) {
    if (coveredElements.has(head) && head.predecessors.every((arc) => coveredElements.has(arc))) continue;
    const { key } = getBlockDetail(head);
    startedKeys.add(key);
    const selectedNodes = head.count < minWeight ? [] : selectHotCfg(head, startedKeys, options);
    if (selectedNodes.length === 0) {
      for (const nodeOrArc of [head, ...head.predecessors, ...head.successors]) coveredElements.add(nodeOrArc);
      continue;
    }
    const selection = buildRegion(cfg, selectedNodes, options);
    selections.push(selection);
    const members = new Set(selection.nodes);
    for (const node of members) coveredElements.add(node);
    for (const node of selection.nodes.filter((member) => getBlockDetail(member).key === key)) {
      heads.add(node);
      for (const arc of node.predecessors) if (coveredElements.has(arc.from)) coveredElements.add(arc);
    }
    for (const node of members) {
      for (const arc of node.successors) if (heads.has(arc.to)) coveredElements.add(arc);
      for (const arc of getInternalArcs(node, members, options)) coveredElements.add(arc);
    }
  }
  return sortRegions(selections);
}

function getInternalArcs(node: Block, members: ReadonlySet<Block>, options: SelectOptions): Edge[] {
  return getEligibleArcs(node).filter(
    (arc) => members.has(arc.to) && !(arc.count < options.minArcProbability * node.count),
  );
}

function buildRegion(cfg: Func, selectedNodes: Block[], options: SelectOptions): SelectedRegion {
  const members = new Set(selectedNodes);
  const blocks = selectedNodes.map((node) => ({
    detail: { ...getBlockDetail(node), guessed: [] },
    arcs: getInternalArcs(node, members, options)
      .map((arc) => ({ to: getBlockDetail(arc.to).id, weight: arc.weight }))
      .sort((a, b) => a.to - b.to),
    next: null,
  }));
  const region = toFunc(cfg.name, makeListing('region', getListingDetail(cfg).function, blocks));
  pruneInfeasibleArcs(region, NULL_REPORTER);
  const nodesByLabel = new Map(selectedNodes.map((node) => [node.label, node]));
  const nodes = region.blocks.map((block) => assertDefined(nodesByLabel.get(block.label), 'node'));
  scaleWeights(region, nodes);
  return { region, nodes };
}

/** A node may be in several regions. Scales its weight by the fraction of its inflow that comes from `region`. */
function scaleWeights(region: Func, nodes: Block[]): void {
  const members = new Set(nodes);
  const scales = new Map<Block, number>();
  region.blocks.forEach((block, i) => {
    let [internalCount, totalCount] = [0, 0];
    for (const { from } of nodes[i].predecessors) {
      if (members.has(from) && !scales.has(from)) continue;
      internalCount += from.count * (scales.get(from) ?? 0);
      totalCount += from.count;
    }
    const detail = getBlockDetail(block);
    const scale = detail.key === getBlockDetail(region.entry).key ? 1 : internalCount / totalCount || 0;
    scales.set(nodes[i], scale);
    if (detail.weight !== null) block.detail = { ...detail, weight: Math.floor(detail.weight * scale) };
    for (const arc of block.successors) arc.weight = Math.floor(arc.weight * scale);
  });
}

/** Orders regions greedily: the function entry first, then the one with the most flow from the previous region. */
function sortRegions(selections: SelectedRegion[]): SelectedRegion[] {
  const remainingRegions = new Map(selections.map((selection) => [selection.nodes[0], selection]));
  const headsByAscendingCount = [...remainingRegions.keys()].sort((a, b) => b.count - a.count).reverse();
  const sortedRegions: SelectedRegion[] = [];
  for (let next = selections.at(0); next;) {
    sortedRegions.push(next);
    remainingRegions.delete(next.nodes[0]);
    const flows = new Map<Block, number>();
    for (const { to, count } of next.nodes.flatMap((node) => node.successors)) {
      if (remainingRegions.has(to) && count > 0) flows.set(to, (flows.get(to) ?? 0) + count);
    }
    let head = [...flows].sort(([a, flowA], [b, flowB]) => flowB - flowA || b.count - a.count).at(0)?.[0];
    while (remainingRegions.size > 0 && !(head && remainingRegions.has(head))) head = headsByAscendingCount.pop();
    next = head && remainingRegions.get(head);
  }
  return sortedRegions;
}
