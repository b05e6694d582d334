import type { DiffStatus, GraphDiff, GraphStats, GraphOptions } from '../../../shared/graph.ts';
import { countExecutableInstructions } from '../analysis/counts.ts';
import { assertDefined } from '../errors.ts';
import type { Block } from '../ir/block.ts';
import { addEdge, type Edge } from '../ir/edge.ts';
import { Func } from '../ir/function.ts';
import { layOutGraphInput } from './graph-view.ts';
import { bundleEdges, sumCounts } from './layout-graph.ts';
import { formatInstructionLines, type GraphDetails, type PreviousState } from './graph-input.ts';

/** An edge is marked as changed if its branch probability differs by more than this. */
const PROBABILITY_TOLERANCE = 0.005;

/** A block of the union graph, and the block with the same label in each revision. */
interface BlockMatch {
  union: Block;
  before?: Block;
  after?: Block;
}

/** Lays out two revisions of a function as one graph. Null means that the function is absent. Requires counts. */
export function buildGraphDiff(
  before: Func | null,
  after: Func | null,
  options: GraphOptions = {},
  getTitle?: GraphDetails['getTitle'],
): GraphDiff {
  const latestFunction = assertDefined(after ?? before, 'function to compare');
  const func = new Func(latestFunction.name, latestFunction.dialect);
  func.isSampled = latestFunction.isSampled;
  const matches = new Map<string, BlockMatch>();
  const getOrCreateMatch = ({ label, count, estimated }: Block): BlockMatch => {
    let match = matches.get(label);
    if (!match) matches.set(label, (match = { union: Object.assign(func.addBlock(label), { count, estimated }) }));
    return match;
  };
  for (const block of after?.blocks ?? []) getOrCreateMatch(block).after = block;
  for (const block of before?.blocks ?? []) getOrCreateMatch(block).before = block;
  const getUnionBlock = (block: Block): Block => getOrCreateMatch(block).union;
  func.secondaryEntries = [...new Set(latestFunction.entries.concat(before?.entries ?? []).map(getUnionBlock))].slice(
    1,
  );

  const previousStates = new Map<Block | Edge, PreviousState>();
  const blocks = { same: 0, changed: 0, added: 0, removed: 0 };
  for (const match of matches.values()) {
    const status = getDiffStatus(match.before, match.after, hasSameCode);
    blocks[status]++;
    previousStates.set(match.union, { status, count: match.before?.count ?? NaN });
    addUnionEdges(match, getUnionBlock, previousStates);
  }
  const getOriginalBlock = (block: Block): Block => {
    const match = getOrCreateMatch(block);
    return assertDefined(match.after ?? match.before, 'block of the union');
  };
  const getLines = (block: Block): string[] => formatInstructionLines(getOriginalBlock(block));
  const details = getTitle && { getTitle: (block: Block) => getTitle(getOriginalBlock(block)) };
  const summary = { before: computeGraphStats(before), after: computeGraphStats(after), blocks };
  return { ...layOutGraphInput({ func, getLines, details, previousStates }, options), summary };
}

function getDiffStatus<T>(before: T | undefined, after: T | undefined, isEqual: (a: T, b: T) => boolean): DiffStatus {
  if (!before) return 'added';
  if (!after) return 'removed';
  return isEqual(before, after) ? 'same' : 'changed';
}

function hasSameCode(before: Block, after: Block): boolean {
  const formatCode = (block: Block): string =>
    formatInstructionLines(block)
      .concat(block.successors.map((edge) => `${edge.kind} ${edge.to.label}`))
      .join('\n');
  return formatCode(before) === formatCode(after);
}

function addUnionEdges(
  match: BlockMatch,
  getUnionBlock: (block: Block) => Block,
  previousStates: Map<Block | Edge, PreviousState>,
): void {
  const [before, after] = [match.before, match.after].map((block) =>
    bundleEdges(block?.successors ?? [], (target) => getUnionBlock(target).id),
  );
  for (const [key, edges] of new Map([...before, ...after])) {
    const edge = addEdge(match.union, getUnionBlock(edges[0].to));
    edge.kind = edges[0].kind;
    edge.count = sumCounts(edges);
    const previousEdges = before.get(key);
    previousStates.set(edge, {
      status: getDiffStatus(previousEdges, after.get(key), hasSameProbability),
      count: previousEdges ? sumCounts(previousEdges) : NaN,
    });
  }
}

function hasSameProbability(before: Edge[], after: Edge[]): boolean {
  const getProbability = (edges: Edge[]): number => sumCounts(edges) / edges[0].from.count;
  return (
    before.length === after.length &&
    !(Math.abs(getProbability(before) - getProbability(after)) > PROBABILITY_TOLERANCE)
  );
}

export function computeGraphStats(func: Func | null): GraphStats {
  const blocks = func?.blocks ?? [];
  const branches =
    func?.dialect.countDynamicBranches?.(func) ?? sumCounts(blocks.filter((block) => block.successors.length > 1));
  return {
    blockCount: blocks.length,
    instructionCount: blocks.reduce((sum, block) => sum + countExecutableInstructions(block), 0),
    dynamicBranchCount: Number.isNaN(branches) ? null : Math.round(branches),
  };
}
