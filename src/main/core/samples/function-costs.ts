import { sumCallCosts } from './call-graph.ts';
import { buildCallTree } from './call-tree.ts';
import type { SampleSelection } from './select.ts';

export interface FunctionCost {
  name: string;
  self: number;
  /** Includes callees. A recursive function counts once in a stack. */
  total: number;
}

/** Ranks functions by self cost. Inlined frames are counted with the symbol that holds them. */
export function rankFunctionCosts(selection: SampleSelection): FunctionCost[] {
  const tree = buildCallTree(selection, { foldsInlinedFrames: true });
  const costs = tree.strings.map((name) => ({ name, self: 0, total: 0 }));
  const path: number[] = [];
  const activeCounts = new Int32Array(costs.length);
  for (let node = 1; node < tree.name.length; node++) {
    const name = tree.name[node];
    while (path.length >= tree.depth[node]) activeCounts[path.pop() ?? 0]--;
    path.push(name);
    costs[name].self += tree.self[node];
    if (activeCounts[name]++ === 0) costs[name].total += tree.total[node];
  }
  if (tree.isEstimate && !selection.isLibraryFiltered) applyCallCosts(selection, costs);
  return costs
    .filter(({ total }) => total !== 0)
    .sort((a, b) => b.self - a.self || b.total - a.total || (a.name < b.name ? -1 : 1));
}

/**
 * Replaces estimated totals with self cost plus the calls' inclusive costs. Mutual recursion counts more than once in
 * that sum, so it is clamped to the profile's total.
 */
function applyCallCosts(selection: SampleSelection, costs: FunctionCost[]): void {
  const { strings } = selection.profile;
  const wholeCost = costs.reduce((sum, { self }) => sum + self, 0);
  const callCosts = new Map(Array.from(sumCallCosts(selection), ([name, callees]) => [strings[name], callees]));
  for (const cost of costs) {
    const calleeCosts = [...(callCosts.get(cost.name)?.values() ?? [])];
    cost.total = Math.min(
      calleeCosts.reduce((sum, calleeCost) => sum + calleeCost, cost.self),
      wholeCost,
    );
  }
}

/** Each pair has the first profile's cost, then the second's. */
export interface FunctionChange {
  name: string;
  self: [number, number];
  total: [number, number];
}

/** Ranks the functions of either selection by the magnitude of the change in their self cost. */
export function compareFunctionCosts(first: SampleSelection, second: SampleSelection): FunctionChange[] {
  const changes = new Map<string, FunctionChange>();
  [first, second].forEach((selection, side) => {
    for (const { name, self, total } of rankFunctionCosts(selection)) {
      const change = changes.get(name) ?? { name, self: [0, 0], total: [0, 0] };
      change.self[side] = self;
      change.total[side] = total;
      changes.set(name, change);
    }
  });
  const getMagnitude = ({ self }: FunctionChange): number => Math.abs(self[1] - self[0]);
  return [...changes.values()].sort((a, b) => getMagnitude(b) - getMagnitude(a));
}
