import type { GraphNode, GraphView } from '../../../shared/graph.ts';

export type Direction = 'up' | 'down' | 'left' | 'right';

/** `up` and `down` follow the hottest edge. `left` and `right` move within the layout row. */
export function findNeighbor(view: GraphView, node: GraphNode, direction: Direction): GraphNode | undefined {
  if (direction === 'left' || direction === 'right') {
    const getTop = ({ y, height }: GraphNode): number => y - height / 2;
    const row = view.nodes.filter((other) => getTop(other) === getTop(node)).sort((a, b) => a.x - b.x);
    return row[row.indexOf(node) + (direction === 'left' ? -1 : 1)];
  }
  const [originKey, destinationKey] = direction === 'down' ? (['from', 'to'] as const) : (['to', 'from'] as const);
  const [hottestEdge] = view.edges
    .filter((edge) => edge[originKey] === node.id && edge[destinationKey] !== node.id)
    // Sort back edges last, so that keyboard navigation can exit a hot loop.
    .sort((a, b) => Number(a.isBackEdge) - Number(b.isBackEdge) || (b.count ?? 0) - (a.count ?? 0));
  return hottestEdge && view.nodes.find(({ id }) => id === hottestEdge[destinationKey]);
}
