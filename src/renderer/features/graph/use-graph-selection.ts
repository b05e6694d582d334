import { computed, reactive, watch } from 'vue';
import type { Input } from '../../../shared/api/index.ts';
import type { Foldable, GraphEdge, GraphNode, GraphCluster, GraphView } from '../../../shared/graph.ts';
import type { Query } from '../../api/use-query.ts';
import { useSelection } from '../../state/selection.ts';
import type { Folding } from './use-folding.ts';

export interface GraphSelection {
  label: string | null;
  /** The selected block, or the group that it is folded into. */
  node: GraphNode | undefined;
  edge: GraphEdge | undefined;
  /** The innermost loop or region that contains `node`. */
  enclosingCluster: Pick<Foldable, 'id' | 'kind'> | undefined;
  selectNode(node: GraphNode, extendsSelection: boolean): void;
  /** Selects the blocks of a folded `group` as a region, and leaves it folded. */
  selectGroup(group: GraphNode): void;
  selectEdge(edge: GraphEdge): void;
  selectCluster(cluster: GraphCluster): void;
}

/** Maps the shared selection to the nodes and edges of `graph`. */
export function useGraphSelection(
  graph: Query<GraphView | null, Input<'getFunctionGraph'>>,
  folding: Folding,
): GraphSelection {
  const selection = useSelection();
  const label = computed(() => selection.getBlockLabels(graph.request).at(0) ?? null);
  const node = computed(() => graph.data?.nodes.find(({ blocks }) => blocks.includes(label.value as string)));
  const edge = computed(() =>
    graph.data?.edges.find(
      ({ blocks }) => blocks && blocks.from === selection.edge?.from && blocks.to === selection.edge.to,
    ),
  );

  function selectNode(clickedNode: GraphNode, extendsSelection: boolean): void {
    if (clickedNode.kind !== 'block') folding.unfold(clickedNode);
    else if (extendsSelection && label.value !== null) selection.toggleBlock(clickedNode.id);
    else if (graph.request) selection.block = { step: graph.request.step, label: clickedNode.id };
  }

  function selectGroup({ blocks }: GraphNode): void {
    if (graph.request) selection.selectBlocks(graph.request.step, blocks);
  }

  function selectEdge({ from, to, blocks }: GraphEdge): void {
    const endpoints = [from, to].map((endpoint) => graph.data?.nodes.find(({ id }) => id === endpoint));
    const group = endpoints.find((endpoint) => endpoint?.kind !== 'block');
    if (blocks && graph.request) selection.selectEdge({ step: graph.request.step, ...blocks });
    else if (group) folding.unfold(group);
  }

  function selectCluster(cluster: GraphCluster): void {
    const { nodes = [], clusters = [] } = graph.data ?? {};
    const parts = clusters.filter(({ id }) => id === cluster.id);
    const clusterNodes = nodes
      .filter((candidate) => parts.some((part) => containsNode(part, candidate)))
      .sort((a, b) => a.y - b.y);
    if (graph.request)
      selection.selectBlocks(
        graph.request.step,
        clusterNodes.flatMap(({ blocks }) => blocks),
      );
  }

  // Reveal a block that was selected in another view if it is folded into a group that is not selected as a whole.
  watch(
    [label, () => graph.data?.name],
    () => {
      const selectedLabels = new Set(selection.blocks);
      const isHidden = node.value?.blocks.some((block) => !selectedLabels.has(block));
      if (label.value !== null && node.value && isHidden) folding.reveal(label.value, node.value);
    },
    { immediate: true },
  );

  const enclosingCluster = computed(() =>
    graph.data && node.value ? findEnclosingCluster(graph.data, node.value) : undefined,
  );
  return reactive({ label, node, edge, enclosingCluster, selectNode, selectGroup, selectEdge, selectCluster });
}

function findEnclosingCluster({ foldables, clusters }: GraphView, node: GraphNode): GraphSelection['enclosingCluster'] {
  return (
    foldables.findLast(({ entry }) => entry === node.id) ?? clusters.findLast((cluster) => containsNode(cluster, node))
  );
}

function containsNode({ x, y, width, height }: GraphCluster, node: GraphNode): boolean {
  return Math.abs(node.x - x) < width / 2 && Math.abs(node.y - y) < height / 2;
}
