<script setup lang="ts">
import { computed } from 'vue';
import { useComparison } from '../diff/comparison.ts';
import { useLayout } from '../../state/layout.ts';
import { useSelection } from '../../state/selection.ts';
import { formatCountWithNoun } from '../../ui/format.ts';

const selection = useSelection();
const comparison = useComparison();
const layout = useLayout();
/** The function in the Diff tab, if it is not the selected one. It may exist only in the diff. */
const diffFunction = computed(() => {
  const name = layout.tabs.centre === 'diff' ? comparison.current?.name : undefined;
  if (name === undefined || name === selection.functionName) return null;
  return (
    comparison.functions.data?.rows.find((candidate) => candidate.name === name) ?? {
      displayName: name,
      signature: name,
    }
  );
});
const row = computed(() => selection.summary.data);
</script>

<template>
  <span class="grow" />
  <h2 v-if="diffFunction" class="mono clip symbol selectable" :title="diffFunction.signature">
    {{ diffFunction.displayName }}
  </h2>
  <template v-else-if="row">
    <h2 class="mono clip symbol selectable" :title="row.signature">{{ row.displayName }}</h2>
    <span class="muted clip stats">
      {{ formatCountWithNoun(row.blockCount, 'block') }}
      <template v-if="row.entryCount !== null"> · {{ formatCountWithNoun(row.entryCount, 'call') }}</template>
    </span>
  </template>
</template>

<style scoped>
/* Shrink the statistics before the function name. */
.stats {
  flex-shrink: 100000;
}

@container (width < 700px) {
  .stats {
    display: none;
  }
}
</style>
