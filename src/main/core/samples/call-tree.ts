import { estimateStacks } from './call-graph.ts';
import { NONE } from './profile.ts';
import type { SampleSelection } from './select.ts';
import { TupleTable } from './tuple-table.ts';

/** Stacks merged by function name. Nodes are in preorder with siblings sorted by name; node 0 is the unnamed root. */
export interface CallTree {
  strings: string[];
  /** Indexes `strings`. */
  name: Int32Array;
  parent: Int32Array;
  depth: Int32Array;
  /** The weight of the stacks that end at the node. */
  self: Float64Array;
  total: Float64Array;
  /** Whether the stacks were estimated from a call graph. */
  isEstimate: boolean;
}

export interface CallTreeOptions {
  /** Puts the innermost frames below the root, with their callers as children. */
  isInverted?: boolean;
  /** Counts inlined frames with the symbol that holds them. */
  foldsInlinedFrames?: boolean;
}

export function buildCallTree(selection: SampleSelection, options: CallTreeOptions = {}): CallTree {
  const isEstimate = selection.callRows.length > 0;
  const { profile, stackWeights } = isEstimate ? estimateStacks(selection) : selection;
  const { stacks, frames } = profile;
  const nodes = new TupleTable(2);
  nodes.intern(NONE, 0);
  const addChild = (node: number, stack: number): number => {
    const frame = stacks.frame[stack];
    const isFolded = options.foldsInlinedFrames && frames.isInlined[frame] && stacks.parent[stack] !== NONE;
    return isFolded ? node : nodes.intern(node, frames.name[frame]);
  };
  const nodeByStack = new Int32Array(stackWeights.length);
  stacks.parent.forEach((parent, leaf) => {
    if (!options.isInverted) nodeByStack[leaf] = addChild(parent === NONE ? 0 : nodeByStack[parent], leaf);
    else if (stackWeights[leaf] !== 0) {
      for (let stack = leaf; stack !== NONE; stack = stacks.parent[stack]) {
        nodeByStack[leaf] = addChild(nodeByStack[leaf], stack);
      }
    }
  });
  const self = new Float64Array(nodes.rowCount);
  stackWeights.forEach((weight, stack) => (self[nodeByStack[stack]] += weight));
  return { ...sortNodes(profile.strings, nodes.copyColumn(0), nodes.copyColumn(1), self), isEstimate };
}

/** Renumbers the nodes in preorder, without the subtrees that have no weight. */
function sortNodes(
  strings: string[],
  parents: Int32Array,
  names: Int32Array,
  self: Float64Array,
): Omit<CallTree, 'isEstimate'> {
  const total = self.slice();
  for (let node = total.length - 1; node > 0; node--) total[parents[node]] += total[node];

  // Bucket the nodes by name, then prepend each to its parent's list in descending order of name.
  const firstByName = new Int32Array(strings.length);
  const next = new Int32Array(total.length);
  let nodeCount = 1;
  for (let node = 1; node < total.length; node++) {
    if (total[node] === 0) continue;
    next[node] = firstByName[names[node]];
    firstByName[names[node]] = node;
    nodeCount++;
  }
  const firstChild = new Int32Array(total.length);
  for (const name of [...strings.keys()].sort((a, b) => (strings[a] < strings[b] ? 1 : -1))) {
    for (let node = firstByName[name]; node !== 0;) {
      const nextInBucket = next[node];
      next[node] = firstChild[parents[node]];
      firstChild[parents[node]] = node;
      node = nextInBucket;
    }
  }

  const tree = {
    strings,
    name: new Int32Array(nodeCount),
    parent: new Int32Array(nodeCount),
    depth: new Int32Array(nodeCount),
    self: new Float64Array(nodeCount),
    total: new Float64Array(nodeCount),
  };
  for (let index = 0, node = 0, parent = NONE; index < nodeCount; index++) {
    tree.name[index] = names[node];
    tree.parent[index] = parent;
    tree.depth[index] = parent === NONE ? 0 : tree.depth[parent] + 1;
    tree.self[index] = self[node];
    tree.total[index] = total[node];
    if (firstChild[node] !== 0) {
      node = firstChild[node];
      parent = index;
      continue;
    }
    for (; node !== 0 && next[node] === 0; node = parents[node]) parent = tree.parent[parent];
    node = next[node];
  }
  return tree;
}

/** Yields one line, `root;caller;leaf WEIGHT`, for each stack. */
export function* formatCollapsedStacks(tree: CallTree): Generator<string> {
  // The format has no escape sequences.
  const names = tree.strings.map((name) => name.replaceAll(';', ':').replace(/\p{Cc}/gu, ' '));
  const path: string[] = [];
  for (let node = 1; node < tree.name.length; node++) {
    path.length = tree.depth[node] - 1;
    path.push(names[tree.name[node]]);
    if (tree.self[node] !== 0) yield `${path.join(';')} ${tree.self[node]}\n`;
  }
}
