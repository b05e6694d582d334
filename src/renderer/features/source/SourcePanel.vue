<script setup lang="ts">
import { useElementSize } from '@vueuse/core';
import { computed, useTemplateRef } from 'vue';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { useTime } from '../../state/time.ts';
import { formatPercentage } from '../../ui/format.ts';
import SplitPanes from '../../ui/SplitPanes.vue';
import AssemblyPane from '../assembly/AssemblyPane.vue';
import { useSource } from './source.ts';
import SourceText from './SourceText.vue';

/** A narrower panel shows the assembly below the source. */
const MIN_SIDE_BY_SIDE_WIDTH_PX = 660;

const modules = useModules();
const selection = useSelection();
const source = useSource();
const time = useTime();
const { width } = useElementSize(useTemplateRef('panel'), { width: MIN_SIDE_BY_SIDE_WIDTH_PX, height: 0 });
const query = useQuery(
  'getFunctionSource',
  () => selection.functionRef && { ...selection.functionRef, file: source.file, locatedPaths: source.locatedPaths },
);
const sampled = useQuery(
  'getSampledAssembly',
  () => selection.functionRef && time.samples && { ...selection.functionRef, samples: time.samples },
);
const canShowAssembly = computed(() => modules.hasCapability('canBuild'));
// Compiling a large module takes a while, so only a binary's assembly opens unasked.
const showsAssembly = computed({
  get: () => canShowAssembly.value && (source.showsAssembly ?? !!sampled.data?.rows.length),
  set: (isShown) => (source.showsAssembly = isShown),
});
const sizes = computed((): Record<string, number> =>
  showsAssembly.value ? { source: 50, assembly: 50 } : { source: 100 },
);
const direction = computed(() => (width.value >= MIN_SIDE_BY_SIDE_WIDTH_PX ? 'horizontal' : 'vertical'));
</script>

<template>
  <div ref="panel" class="stack">
    <div v-if="canShowAssembly" class="bar">
      <label class="check"><input v-model="showsAssembly" type="checkbox" />Assembly</label>
      <span v-if="sampled.data" class="grow clip muted">
        {{ formatPercentage(sampled.data.weight / sampled.data.profileWeight) }} of {{ sampled.data.event.name }} is in
        this function. Percentages below are of that.
      </span>
    </div>
    <SplitPanes :key="`${direction} ${showsAssembly}`" name="source" :direction="direction" :sizes="sizes" class="grow">
      <template #source><SourceText :query="query" :sampledLines="sampled.data?.lines" /></template>
      <template #assembly><AssemblyPane :sampled="sampled" :file="query.data?.file" /></template>
    </SplitPanes>
  </div>
</template>
