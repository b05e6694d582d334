<script setup lang="ts">
import { computed } from 'vue';
import type { GraphNode } from '../../../shared/graph.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useSelection } from '../../state/selection.ts';
import EmptyState from '../../ui/EmptyState.vue';
import QueryResult from '../../ui/QueryResult.vue';
import GraphCanvas from './GraphCanvas.vue';

const emit = defineEmits<{ open: [] }>();

const modules = useModules();
const navigation = useNavigation();
const selection = useSelection();
const graph = useQuery('getCallGraph', () => (modules.head ? { step: modules.head } : null));
const selectedNode = computed(() => graph.data?.nodes.find(({ id }) => id === selection.functionName));

function openFunction({ id }: GraphNode): void {
  navigation.goTo({ function: id });
  emit('open');
}
</script>

<template>
  <div class="stack">
    <div class="bar">
      <slot />
      <span class="grow clip muted">The hottest functions and their callers. Double-click or Enter opens one.</span>
    </div>
    <QueryResult :query="graph" class="stack">
      <template #default="{ data }">
        <GraphCanvas
          :view="data"
          :graphKey="`${modules.currentId}`"
          :selected="selectedNode"
          @node="navigation.goTo({ function: $event.id })"
          @open="openFunction"
        />
      </template>
      <template #empty>
        <EmptyState title="No function has a count">Record or open a profile to see the hot calls.</EmptyState>
      </template>
    </QueryResult>
  </div>
</template>
