import type { GraphOptions, GraphView } from '../../../shared/graph.ts';
import { buildDominatorTree } from '../analysis/dominators.ts';
import type { Func } from '../ir/function.ts';
import { createEdges } from './edges.ts';
import { collapseBlocks } from './collapse.ts';
import { computeHotPathThreshold } from './block-priority.ts';
import { computeLayout } from './layout/layout.ts';
import { createNode, resizeToText } from './nodes.ts';
import { createClusters } from './clusters.ts';
import { buildLayoutGraph } from './layout-graph.ts';
import { findStructures } from './structures.ts';
import { nameStructures } from './structure-names.ts';
import { applyTime, listSlowBlocks } from './time-colors.ts';
import { getMaxBlockCount, formatInstructionLines, type GraphDetails, type GraphInput } from './graph-input.ts';

/** Disables collapsing, so that each block has its own node. */
export const FULLY_EXPANDED: GraphOptions = { foldCold: false, maxNodes: Infinity };

/** Collapses and lays out `func`. Requires block counts. */
export function buildGraphView(func: Func, options: GraphOptions = {}, details?: GraphDetails): GraphView {
  return layOutGraphInput({ func, getLines: formatInstructionLines, details }, options);
}

export function layOutGraphInput(input: GraphInput, options: GraphOptions): GraphView {
  const { func } = input;
  const tree = buildDominatorTree(func);
  const structures = findStructures(func, tree);
  const structureNames = nameStructures(structures, input);
  const { color = 'count' } = options;
  const functionTime = input.details?.time;
  const slowBlocks = functionTime && color !== 'count' ? listSlowBlocks(functionTime) : [];
  const groups = collapseBlocks(input, tree, structures, {
    ...options,
    reveal: slowBlocks.concat(options.reveal ?? []),
  });
  const maxCount = getMaxBlockCount(func.blocks);
  const nodes = groups.map((group) => createNode(group, input, maxCount, options.lines ?? 0, structureNames));
  const time = functionTime && applyTime(func, groups, nodes, functionTime, color);
  nodes.forEach(resizeToText);
  if (options.hotPath) {
    const hotPathThreshold = computeHotPathThreshold(func.blocks);
    groups.forEach(
      ({ blocks }, index) => (nodes[index].offPath = blocks.every(({ count }) => count < hotPathThreshold)),
    );
  }
  const layoutGraph = buildLayoutGraph(func, groups);
  const layout = computeLayout(layoutGraph.func, (block) => nodes[block.id]);
  nodes.forEach((node, index) => Object.assign(node, layout.boxes[index]));
  // Draw only loop clusters in a diff: the union graph has regions that exist in neither revision.
  const clusterStructures = structures.filter(({ kind }) => kind === 'loop' || !input.previousStates);
  return {
    name: func.name,
    width: layout.width,
    height: layout.height,
    blockCount: func.blocks.length,
    nodes,
    edges: createEdges(input, layoutGraph, layout, maxCount),
    clusters: createClusters(clusterStructures, structureNames, nodes, layoutGraph.groupIndex),
    foldables: structures
      .filter(({ blocks }) => blocks.length > 1)
      .map(({ id, kind, blocks }) => ({ id, kind, entry: blocks[0].label, blockCount: blocks.length })),
    time,
  };
}
