<script setup lang="ts">
import { ArrowLeft } from '@lucide/vue';
import { computed } from 'vue';
import { useSelection } from '../../state/selection.ts';
import { formatCountWithNoun } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';
import { useComparison } from './comparison.ts';

const STATUS_SUFFIXES = { same: ' (unchanged)', changed: '', added: ' (new)', removed: ' (removed)' };

const props = defineProps<{ name: string }>();

const comparison = useComparison();
const selection = useSelection();
const rows = computed(() => {
  const { rows = [], totalCount } = comparison.functions.data ?? {};
  const status = rows.length === totalCount ? 'same' : 'changed';
  return rows.some(({ name }) => name === props.name)
    ? rows
    : [{ name: props.name, displayName: selection.getDisplayName(props.name), status } as const, ...rows];
});
</script>

<template>
  <select
    class="field clip"
    aria-label="Changed function"
    :title="`${formatCountWithNoun(comparison.functions.data?.totalCount ?? 0, 'function')} changed`"
    :value="name"
    @change="comparison.linkedFunction = ($event.target as HTMLSelectElement).value"
  >
    <option v-for="row in rows" :key="row.name" :value="row.name">
      {{ row.displayName }}{{ STATUS_SUFFIXES[row.status] }}
    </option>
  </select>
  <IconButton
    v-if="name !== comparison.defaultFunction"
    :icon="ArrowLeft"
    :label="`Back to ${selection.getDisplayName(comparison.defaultFunction ?? '')}`"
    @click="comparison.linkedFunction = null"
  />
</template>

<style scoped>
select {
  max-width: 200px;
}
</style>
