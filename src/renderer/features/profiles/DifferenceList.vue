<script setup lang="ts">
import { computed } from 'vue';
import { useSelection } from '../../state/selection.ts';
import { formatPercentage } from '../../ui/format.ts';
import PagedList from '../../ui/PagedList.vue';
import type { Difference } from './differences.ts';

const props = defineProps<{
  label: string;
  rows: Difference[];
  /** New `rows` with the same `identity` preserve the scroll position. */
  identity: string;
}>();
defineEmits<{ selectRow: [row: Difference] }>();

const selection = useSelection();
const list = computed(() => ({
  identity: props.identity,
  totalCount: props.rows.length,
  getRow: (index: number) => props.rows[index],
}));
const hasDetails = computed(() => props.rows[0].detail !== undefined);
const isSelectedFunction = ({ name }: Difference): boolean => name === selection.functionName;
const getTrendClasses = ({ fractions: [first, second] }: Difference): Record<string, boolean> => ({
  increased: (second ?? 0) > (first ?? 0),
  decreased: (second ?? 0) < (first ?? 0),
});
</script>

<template>
  <PagedList
    v-slot="{ row }"
    :label
    :list
    :row-height="hasDetails ? 42 : 24"
    :is-selected="hasDetails ? undefined : isSelectedFunction"
    @select-row="$emit('selectRow', $event)"
  >
    <div class="grow">
      <p class="heading">
        <span class="mono clip grow" :title="row.signature">{{ row.displayName }}</span>
        <strong v-if="row.hasRegressed" class="regressed">regressed</strong>
        <span class="numeric fraction muted">{{ formatPercentage(row.fractions[0]) }}</span>
        <span class="muted">→</span>
        <span :class="['numeric fraction', getTrendClasses(row)]">{{ formatPercentage(row.fractions[1]) }}</span>
      </p>
      <p v-if="row.detail" class="clip muted detail" :title="row.detail">{{ row.detail }}</p>
    </div>
  </PagedList>
</template>

<style scoped>
.heading {
  display: flex;
  align-items: baseline;
  gap: 4px;
}

.fraction {
  flex: 0 0 46px;
}

.fraction,
.detail,
.regressed {
  font-size: var(--text-small);
}

.regressed {
  color: var(--danger);
}

.increased {
  color: var(--removed);
}

.decreased {
  color: var(--added);
}
</style>
