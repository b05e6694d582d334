<script setup lang="ts">
import { computed } from 'vue';
import { useModules } from '../../state/modules.ts';
import { formatChange, formatInterval, formatSizeChange, METRIC_LABELS, RESULT_STYLES } from './measurement-text.ts';
import { usePrograms } from './programs.ts';

const props = defineProps<{ step: number }>();

const modules = useModules();
const programs = usePrograms();
const measurements = computed(() => programs.measurements.data?.filter(({ step }) => step === props.step) ?? []);
</script>

<template>
  <button
    v-for="(measurement, index) in measurements"
    :key="index"
    class="measurement"
    :title="measurement.command"
    @click="programs.dialog = { kind: 'measurement', measurement }"
  >
    <strong :style="{ color: RESULT_STYLES[measurement.result].color }">{{
      RESULT_STYLES[measurement.result].title
    }}</strong>
    <span
      >{{ METRIC_LABELS[measurement.metric] }} {{ formatChange(measurement.ratio) }} ({{
        formatInterval(measurement)
      }})</span
    >
    <span class="muted"
      >Code {{ formatSizeChange(measurement) }}, against {{ modules.formatStepName(measurement.baseline) }}</span
    >
  </button>
</template>

<style scoped>
.measurement {
  display: grid;
  width: 100%;
  padding: 5px 10px 6px 34px;
  border-bottom: 1px solid var(--border);
  background: var(--surface-raised);
  font-size: var(--text-small);
}

.measurement:hover {
  background: var(--surface-hover);
}
</style>
