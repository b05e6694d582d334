<script setup lang="ts">
import { ListFilter } from '@lucide/vue';
import { nextTick, ref, useTemplateRef } from 'vue';
import { usePagedQuery } from '../../api/use-paged-query.ts';
import { useModules } from '../../state/modules.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useSelection } from '../../state/selection.ts';
import { useCommand } from '../../state/commands.ts';
import { useLayout } from '../../state/layout.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { formatCountWithNoun } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';
import PagedList from '../../ui/PagedList.vue';
import QueryResult from '../../ui/QueryResult.vue';
import FunctionListRow from './FunctionListRow.vue';

const layout = useLayout();
const modules = useModules();
const navigation = useNavigation();
const selection = useSelection();
const filter = ref('');
const changedOnly = ref(false);
const field = useTemplateRef('field');
const rows = useTemplateRef('rows');
const list = usePagedQuery('listFunctions', () =>
  modules.head ? { step: modules.head, filter: filter.value, changedOnly: changedOnly.value } : null,
);

useCommand('filterFunctions', async () => {
  layout.maximized = false;
  await nextTick();
  field.value?.select();
});

function focusFirstRow(): void {
  rows.value?.selectRow(0);
  rows.value?.focus();
}
</script>

<template>
  <section class="stack functions" aria-label="Functions">
    <div class="bar">
      <input
        ref="field"
        v-model="filter"
        class="field grow"
        type="search"
        placeholder="Filter functions"
        aria-label="Filter functions"
        @keydown.enter.down.prevent="focusFirstRow"
      />
      <IconButton
        :icon="ListFilter"
        label="Only changed functions"
        :aria-pressed="changedOnly"
        @click="changedOnly = !changedOnly"
      />
    </div>
    <div class="bar heading muted">
      <span class="grow">{{ list.query.data ? formatCountWithNoun(list.totalCount, 'function') : '' }}</span>
      <span title="Fraction of the dynamic instruction count">Weight</span>
    </div>
    <QueryResult :query="list.query">
      <PagedList
        v-if="list.totalCount > 0"
        ref="rows"
        v-slot="{ row }"
        label="Functions by weight"
        :list="list"
        :row-height="24"
        :is-selected="(row) => row.name === selection.functionName"
        @select-row="navigation.goTo({ function: $event.name })"
      >
        <FunctionListRow :row="row" />
      </PagedList>
      <EmptyState v-else-if="filter || changedOnly" title="No function matches">Change or clear the filter.</EmptyState>
      <EmptyState v-else title="No functions">This module has no function definitions.</EmptyState>
    </QueryResult>
  </section>
</template>

<style scoped>
.functions {
  background: var(--surface-raised);
}

.heading {
  height: 26px;
  border-bottom: 0;
  font-size: var(--text-small);
}
</style>
