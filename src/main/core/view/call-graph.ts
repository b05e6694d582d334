import { abbreviateNames } from '../../../shared/abbreviate-name.ts';
import type { FunctionStats } from '../../../shared/api/functions.ts';
import type { GraphView } from '../../../shared/graph.ts';
import type { CallEdge } from '../analysis/calls.ts';
import { groupBy } from '../group-by.ts';
import type { Dialect } from '../ir/dialect.ts';
import { addEdge } from '../ir/edge.ts';
import { Func } from '../ir/function.ts';
import { formatShortCount, formatShortPercent } from './captions.ts';
import { createEdges } from './edges.ts';
import { buildLayoutGraph, sumCounts } from './layout-graph.ts';
import { computeLayout } from './layout/layout.ts';
import { resizeToText } from './nodes.ts';
import { computeHotness } from './weights.ts';

const MAX_HOT_FUNCTIONS = 24;
const MAX_NODES = 60;
const MIN_FUNCTION_FRACTION = 0.005;
/** A call that makes up less of its callee's entries is omitted. */
const MIN_CALL_FRACTION = 0.02;
const MAX_NAME_LENGTH = 28;

type Call = Pick<CallEdge, 'caller' | 'callee' | 'count'>;

export interface CallGraphInput {
  name: string;
  dialect: Dialect;
  /** Hottest first. */
  functions: readonly FunctionStats[];
  calls: readonly Call[];
  /** The unit of the functions' weights. */
  unit: string;
  /** Returns a different display name for each of `symbols`. */
  getDisplayNames(symbols: string[]): string[];
}

/** Lays out the hottest functions, and the hottest chain of callers of each. A node's ID is its function's name. */
export function buildCallGraphView({
  name,
  dialect,
  functions,
  calls,
  unit,
  getDisplayNames,
}: CallGraphInput): GraphView | null {
  const totalWeight = functions.reduce((sum, { weight }) => sum + (weight ?? 0), 0);
  const weights = new Map(functions.map((stats) => [stats.name, stats.weight ?? 0]));
  const callsByCallee = sumCallsByCallee(calls);
  const hotNames = functions
    .filter(({ weight }) => weight && weight >= totalWeight * MIN_FUNCTION_FRACTION)
    .slice(0, MAX_HOT_FUNCTIONS)
    .map((stats) => stats.name);
  const { names, chainCalls } = addCallerChains(hotNames, callsByCallee);
  if (names.length === 0) return null;
  const view: GraphView = {
    name,
    width: 0,
    height: 0,
    blockCount: 0,
    nodes: [],
    edges: [],
    clusters: [],
    foldables: [],
  };

  const func = new Func(name, dialect);
  const blocks = new Map(names.map((symbol) => [symbol, func.addBlock(symbol)]));
  for (const [callee, block] of blocks) {
    const incomingCalls = callsByCallee.get(callee) ?? [];
    block.count = weights.get(callee) ?? 0;
    for (const call of incomingCalls) {
      const caller = blocks.get(call.caller);
      const isHot = chainCalls.has(call) || call.count >= sumCounts(incomingCalls) * MIN_CALL_FRACTION;
      if (caller && isHot) addEdge(caller, block).count = call.count;
    }
  }
  const groups = func.blocks.map((block) => ({ id: block.label, kind: 'block' as const, blocks: [block] }));
  const displayNames = getDisplayNames(names);
  const labels = abbreviateNames(displayNames, MAX_NAME_LENGTH);
  view.nodes = func.blocks.map(({ label: id, count }, index) => ({
    id,
    kind: 'block',
    label: labels.get(displayNames[index]) ?? id,
    caption: `${formatShortPercent(count / totalWeight)} of ${unit}`,
    ...computeHotness(count, weights.get(hotNames[0]) ?? 0),
    estimated: false,
    blocks: [],
    x: 0,
    y: 0,
    width: 0,
    height: 0,
  }));
  view.nodes.forEach(resizeToText);
  const layoutGraph = buildLayoutGraph(func, groups);
  const layout = computeLayout(layoutGraph.func, (block) => view.nodes[block.id]);
  view.nodes.forEach((node, index) => Object.assign(node, layout.boxes[index]));
  const maxCallCount = Math.max(0, ...func.blocks.flatMap(({ successors }) => successors.map(({ count }) => count)));
  view.edges = createEdges({ func, getLines: () => [] }, layoutGraph, layout, maxCallCount, (count) =>
    count === 1 ? '1 call' : `${formatShortCount(count)} calls`,
  );
  return { ...view, width: layout.width, height: layout.height };
}

/** Returns the executed calls into each function, one for each caller, hottest first. */
function sumCallsByCallee(calls: readonly Call[]): Map<string, Call[]> {
  const executedCalls = calls.filter(({ count }) => count > 0);
  const sums = Array.from(groupBy(executedCalls, ({ caller, callee }) => `${caller}\n${callee}`).values(), (sites) => ({
    ...sites[0],
    count: sumCounts(sites),
  }));
  return groupBy(
    sums.sort((a, b) => b.count - a.count),
    ({ callee }) => callee,
  );
}

/** Follows the hottest callers of each of `hotNames` up to a root or to an earlier chain. A root comes first. */
function addCallerChains(
  hotNames: string[],
  callsByCallee: Map<string, Call[]>,
): { names: string[]; chainCalls: Set<Call> } {
  const names = new Set<string>();
  const chainCalls = new Set<Call>();
  for (const hotName of hotNames) {
    const chain = [hotName];
    while (!names.has(chain[0]) && names.size + chain.length < MAX_NODES) {
      const call = callsByCallee.get(chain[0])?.find(({ caller }) => !chain.includes(caller));
      if (!call) break;
      chainCalls.add(call);
      chain.unshift(call.caller);
    }
    for (const name of chain) names.add(name);
  }
  return { names: [...names], chainCalls };
}
