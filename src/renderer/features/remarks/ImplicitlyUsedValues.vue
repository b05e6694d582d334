<script setup lang="ts">
import type { Comparison } from '../../../shared/api/diffs.ts';
import type { RemarkRow } from '../../../shared/api/remarks.ts';
import { usePagedQuery } from '../../api/use-paged-query.ts';
import { useSelection } from '../../state/selection.ts';
import { formatCountWithNoun } from '../../ui/format.ts';
import PagedList from '../../ui/PagedList.vue';

const ROW_HEIGHT = 20;
const MAX_ROWS = 3;

const props = defineProps<{ comparison: Comparison }>();

const selection = useSelection();
const list = usePagedQuery('listRemarks', () => {
  const { before, after, name } = props.comparison;
  return { ...after, since: before.step, function: name, isPreservedValue: true as const };
});

function selectRemarkBlock({ block }: RemarkRow): void {
  const { before, name } = props.comparison;
  if (block && name === selection.functionName) selection.block = { step: before.step, label: block };
}
</script>

<template>
  <details v-if="list.totalCount > 0" class="implicitly-used" open>
    <summary>
      <strong>{{ formatCountWithNoun(list.totalCount, 'value') }} retained as implicitly used</strong>
      <span class="muted"> for the interpreter after a bailout</span>
    </summary>
    <PagedList
      v-slot="{ row }"
      label="Implicitly used values"
      :list="list"
      :row-height="ROW_HEIGHT"
      :style="{ height: `${ROW_HEIGHT * Math.min(list.totalCount, MAX_ROWS)}px` }"
      @select-row="selectRemarkBlock"
    >
      <span class="grow clip selectable" :title="row.reason">{{ row.reason }}</span>
      <span class="mono muted">block {{ row.block }}</span>
    </PagedList>
  </details>
</template>

<style scoped>
.implicitly-used {
  flex: none;
  border-top: 1px solid var(--border);
  font-size: var(--text-small);
}

summary {
  padding: 3px 10px;
  background: var(--surface-raised);
}
</style>
