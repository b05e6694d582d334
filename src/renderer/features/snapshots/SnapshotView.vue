<script setup lang="ts">
import { computed, ref } from 'vue';
import type { Input } from '../../../shared/api/index.ts';
import type { GraphNode } from '../../../shared/graph.ts';
import { useQuery } from '../../api/use-query.ts';
import CodeView from '../code/CodeView.vue';
import GraphCanvas from '../graph/GraphCanvas.vue';
import { useFolding } from '../graph/use-folding.ts';
import { formatCountWithNoun } from '../../ui/format.ts';
import QueryResult from '../../ui/QueryResult.vue';
import SplitPanes from '../../ui/SplitPanes.vue';

const props = defineProps<{ functionRef: Input<'listSnapshots'>; snapshot: number }>();

const folding = useFolding(() => props.functionRef.name, 'snapshot');
const view = useQuery('viewSnapshot', () => ({
  ...props.functionRef,
  snapshot: props.snapshot,
  options: folding.options,
}));
/** Separate from the shared selection, because a snapshot's blocks differ from those of the revision. */
const label = ref<string>();
const selected = computed(() =>
  view.data?.graph.nodes.find(({ kind, blocks }) => kind === 'block' && blocks[0] === label.value),
);
const marks = computed(() => ({
  lines: [],
  focus: view.data?.blocks.find((block) => block.label === label.value)?.from,
}));

function onNode(node: GraphNode): void {
  if (node.kind === 'block') label.value = node.blocks[0];
  else folding.unfold(node);
}
</script>

<template>
  <QueryResult v-slot="{ data }" :query="view">
    <SplitPanes name="snapshot" direction="horizontal" :sizes="{ graph: 45, text: 55 }">
      <template #graph>
        <GraphCanvas
          :view="data.graph"
          :graphKey="data.graph.name"
          :selected="selected"
          @node="onNode"
          @cluster="folding.fold"
        >
          {{ formatCountWithNoun(data.graph.blockCount, 'block') }}
        </GraphCanvas>
      </template>
      <template #text><CodeView :text="data.text" label="Snapshot text" :marks="marks" numbered /></template>
    </SplitPanes>
  </QueryResult>
</template>
