import type { CallTree } from './call-tree.ts';
import { NONE } from './profile.ts';
import { TupleTable } from './tuple-table.ts';

/** `x` and `width` are fractions of the graph's width. */
export interface FlameBox {
  node: number;
  depth: number;
  x: number;
  width: number;
}

/** Lays out the subtree of `root`, without the boxes that are narrower than `minWidth`, or beyond the `maxCount` widest. */
export function layoutFlameGraph(tree: CallTree, minWidth: number, root = 0, maxCount = Infinity): FlameBox[] {
  const boxes: FlameBox[] = [];
  const nextXByDepth = [0];
  for (let node = root; node < tree.name.length && (node === root || tree.depth[node] > tree.depth[root]); node++) {
    const depth = tree.depth[node] - tree.depth[root];
    const x = nextXByDepth[depth];
    const width = tree.total[node] / tree.total[root];
    nextXByDepth[depth] = x + width;
    nextXByDepth[depth + 1] = x;
    if (width >= minWidth) boxes.push({ node, depth, x, width });
  }
  if (boxes.length <= maxCount) return boxes;
  // The sort is stable and no child is wider than its parent, so each kept box keeps its ancestors.
  return boxes
    .sort((a, b) => b.width - a.width)
    .slice(0, maxCount)
    .sort((a, b) => a.node - b.node);
}

/** Returns, for each node of `tree`, the total of the node with the same path in `baseline`, or 0. */
export function matchBaselineTotals(tree: CallTree, baseline: CallTree): Float64Array {
  const baselineNames = new Map(baseline.strings.map((name, index) => [name, index]));
  const names = tree.strings.map((name) => baselineNames.get(name) ?? NONE);
  // Rows are distinct, so a row's index is its node.
  const baselineNodes = new TupleTable(2);
  baseline.name.forEach((name, node) => baselineNodes.intern(baseline.parent[node], name));
  const matches = new Int32Array(tree.name.length);
  for (let node = 1; node < matches.length; node++) {
    const parent = matches[tree.parent[node]];
    const match = parent === NONE ? NONE : baselineNodes.intern(parent, names[tree.name[node]]);
    matches[node] = match < baseline.name.length ? match : NONE;
  }
  return Float64Array.from(matches, (match) => (match === NONE ? 0 : baseline.total[match]));
}
