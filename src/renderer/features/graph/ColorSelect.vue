<script setup lang="ts">
import type { ColorMetric, GraphTime } from '../../../shared/graph.ts';

defineProps<{ time?: GraphTime }>();
const metric = defineModel<ColorMetric>({ required: true });
</script>

<template>
  <label v-if="time" class="check">
    Colour by
    <select v-model="metric" class="field">
      <option value="count">count</option>
      <option value="time">{{ time.unit }}</option>
      <option value="time-per-execution">{{ time.unit }} per execution</option>
    </select>
  </label>
  <span v-else>No time samples in this function</span>
</template>
