<script setup lang="ts">
import { usePreferredDark } from '@vueuse/core';
import { computed } from 'vue';
import { getHotnessTextColor, getShiftColor } from '../../../shared/graph-style.ts';
import type { Pair } from '../../../shared/profiles.ts';
import { useQuery } from '../../api/use-query.ts';
import type { NodeColorFunction } from '../graph/elements.ts';
import GraphCanvas from '../graph/GraphCanvas.vue';
import { useFolding } from '../graph/use-folding.ts';
import { useGraphSelection } from '../graph/use-graph-selection.ts';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import EmptyState from '../../ui/EmptyState.vue';
import QueryResult from '../../ui/QueryResult.vue';

const props = defineProps<{ step: number; pair: Pair; names: Pair<string> }>();

const dark = usePreferredDark();
const modules = useModules();
const selection = useSelection();
const folding = useFolding(() => JSON.stringify([props.step, selection.functionName]), 'compare');
const graph = useQuery('getProfileDiffGraph', () => {
  const [[first, second], name] = [props.pair, selection.functionName];
  return name === null ? null : { step: props.step, first, second, name, options: folding.options };
});
const graphSelection = useGraphSelection(graph, folding);

const getNodeColors = computed((): NodeColorFunction => {
  const [shifts, isDark] = [graph.data?.shifts ?? {}, dark.value];
  return ({ id }) => ({
    fill: getShiftColor(shifts[id] ?? null, isDark),
    textColor: getHotnessTextColor(0, isDark),
  });
});
const legendGradient = computed(
  () => `linear-gradient(to right, ${[-1, 0, 1].map((shift) => getShiftColor(shift, dark.value))})`,
);
</script>

<template>
  <QueryResult :query="graph" class="stack">
    <template #default="{ data }">
      <GraphCanvas
        :view="data"
        :graphKey="`${graph.request?.step} ${data.name}`"
        :selected="graphSelection.node"
        :getNodeColors="getNodeColors"
        @node="graphSelection.selectNode"
        @cluster="folding.fold"
        @background="selection.block = null"
      >
        <strong v-if="step !== modules.head && selection.changingSteps.data?.length">As imported</strong>
        <span class="check legend" title="The profile in which a block has the higher relative count.">
          Hotter in <span class="clip">{{ names[0] }}</span>
          <span class="scale" :style="{ background: legendGradient }" />
          <span class="clip">{{ names[1] }}</span>
        </span>
        <span class="clip muted">Edges: {{ names[1] }}</span>
      </GraphCanvas>
    </template>
    <template #empty><EmptyState title="No function is selected">Select a row in the list.</EmptyState></template>
  </QueryResult>
</template>

<style scoped>
.legend {
  min-width: 0;
}

.scale {
  flex: 0 0 72px;
  width: 72px;
  height: 9px;
  border: 1px solid var(--border-strong);
  border-radius: 2px;
}
</style>
