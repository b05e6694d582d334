import type { DiffAttributes, GraphView } from './graph.ts';

/** Extracts one revision from `diff`, with that revision's counts and the layout of `diff`. */
export function extractDiffSide(diff: GraphView, side: 'before' | 'after'): GraphView {
  const excludedStatus = side === 'before' ? 'added' : 'removed';
  const selectItems = <Item extends DiffAttributes>(items: Item[]): Item[] =>
    items
      .filter(({ status }) => status !== excludedStatus)
      .map((item) => (side === 'before' ? { ...item, ...item.before } : item));
  const nodes = selectItems(diff.nodes);
  const nodeIds = new Set(nodes.map(({ id }) => id));
  return {
    ...diff,
    nodes,
    edges: selectItems(diff.edges).filter(({ from, to }) => nodeIds.has(from) && nodeIds.has(to)),
  };
}
