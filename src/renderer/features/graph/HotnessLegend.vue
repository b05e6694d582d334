<script setup lang="ts">
import { usePreferredDark } from '@vueuse/core';
import { computed } from 'vue';
import { DARK_HOTNESS_STOPS, HOTNESS_STOPS } from '../../../shared/graph-style.ts';
import type { GraphView } from '../../../shared/graph.ts';
import { useModules } from '../../state/modules.ts';
import { formatPercentage, formatShortCount } from '../../ui/format.ts';

const props = defineProps<{ view: GraphView }>();

const modules = useModules();
const dark = usePreferredDark();
const stops = computed(() => (dark.value ? DARK_HOTNESS_STOPS : HOTNESS_STOPS));
const maxCount = computed(() => props.view.nodes.reduce((maximum, { count }) => Math.max(maximum, count ?? 0), 0));
const hasTimeColors = computed(() => !!props.view.time && props.view.time.metric !== 'count');
const maximum = computed(() =>
  hasTimeColors.value
    ? props.view.time?.maximum
    : maxCount.value > 0 && `${formatShortCount(maxCount.value)} ${modules.hasSampleCounts ? 'samples' : 'executions'}`,
);
</script>

<template>
  <span v-if="maximum" class="check" title="10% of the maximum is near the middle of the scale.">
    0 <span class="scale" :style="{ background: `linear-gradient(to right, ${stops.join()})` }" />
    {{ maximum }}
  </span>
  <span v-if="view.time" title="Samples are mapped to blocks by source line and column, which is approximate.">
    Estimated; {{ formatPercentage(view.time.unmappedFraction) }} of {{ view.time.unit }} is in no block
  </span>
</template>

<style scoped>
.scale {
  width: 72px;
  height: 9px;
  border: 1px solid var(--border-strong);
  border-radius: 2px;
}
</style>
