<script setup lang="ts">
import { ArrowRight } from '@lucide/vue';
import StepOptions from '../history/StepOptions.vue';
import type { StepPair } from './comparison.ts';

const props = defineProps<{ steps: StepPair }>();
const emit = defineEmits<{ selectStep: [StepPair] }>();

function selectStep(side: keyof StepPair, event: Event): void {
  emit('selectStep', { ...props.steps, [side]: Number((event.target as HTMLSelectElement).value) });
}
</script>

<template>
  <template v-for="side in ['before', 'after'] as const" :key="side">
    <ArrowRight v-if="side === 'after'" class="muted" />
    <select class="field clip" :aria-label="`Step ${side}`" :value="steps[side]" @change="selectStep(side, $event)">
      <StepOptions />
    </select>
  </template>
</template>

<style scoped>
select {
  max-width: 200px;
}
</style>
