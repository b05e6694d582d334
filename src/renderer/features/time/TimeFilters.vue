<script setup lang="ts">
import { computed } from 'vue';
import type { TimeFilter } from '../../../shared/api/time.ts';
import { useQuery } from '../../api/use-query.ts';
import { useTime } from '../../state/time.ts';

const FILTERS: { key: keyof TimeFilter; label: string; defaultTitle?: string }[] = [
  { key: 'event', label: 'Event' },
  { key: 'process', label: 'Process', defaultTitle: 'All processes' },
  { key: 'thread', label: 'Thread', defaultTitle: 'All threads' },
  { key: 'library', label: 'Library', defaultTitle: 'All libraries' },
];

const time = useTime();
const query = useQuery('listTimeFilters', () => (time.profileId ? { timeProfile: time.profileId } : null));
/** A filter with one value would change nothing. */
const filters = computed(() =>
  FILTERS.map((filter) => ({ ...filter, choices: query.data?.[filter.key] ?? [] })).filter(
    ({ choices }) => choices.length > 1,
  ),
);

function setFilter(key: keyof TimeFilter, { target }: Event): void {
  time.filter = { ...time.filter, [key]: (target as HTMLSelectElement).value || undefined };
}
</script>

<template>
  <select
    v-for="{ key, label, defaultTitle, choices } in filters"
    :key="key"
    class="field"
    :aria-label="label"
    :title="label"
    :value="time.filter[key] ?? (defaultTitle ? '' : choices[0].value)"
    @change="setFilter(key, $event)"
  >
    <option v-if="defaultTitle" value="">{{ defaultTitle }}</option>
    <option v-for="choice in choices" :key="choice.value" :value="choice.value">{{ choice.label }}</option>
  </select>
</template>

<style scoped>
select {
  flex: 0 1 124px;
  text-overflow: ellipsis;
}
</style>
