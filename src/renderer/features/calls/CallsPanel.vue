<script setup lang="ts">
import type { CallRow } from '../../../shared/api/navigation.ts';
import { useQuery } from '../../api/use-query.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useSelection } from '../../state/selection.ts';
import QueryResult from '../../ui/QueryResult.vue';
import CallList from './CallList.vue';

const navigation = useNavigation();
const selection = useSelection();
const calls = useQuery('listCalls', () => selection.functionRef);

function showCall({ block }: CallRow): void {
  if (calls.request) navigation.goTo({ function: calls.request.name, block });
}
</script>

<template>
  <QueryResult v-slot="{ data }" :query="calls" class="stack">
    <div class="sides grow">
      <CallList
        title="Callers"
        emptyMessage="This function has no known callers in this module."
        :rows="data.callers"
        @open="navigation.goTo({ function: $event.name })"
        @call="navigation.goTo({ function: $event.name, block: $event.block })"
      />
      <CallList
        title="Callees"
        emptyMessage="This function has no calls with a known target."
        :rows="data.callees"
        @open="navigation.goTo({ function: $event.name })"
        @call="showCall"
      />
    </div>
  </QueryResult>
</template>

<style scoped>
.sides {
  display: grid;
  grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
}

.sides > :last-child {
  border-left: 1px solid var(--border);
}
</style>
