<script setup lang="ts">
import { computed } from 'vue';
import { useQuery } from '../../api/use-query.ts';
import StepButtons from '../passes/StepButtons.vue';
import type { EdgeSelection } from '../../state/selection.ts';
import { formatFullCount } from '../../ui/format.ts';

const props = defineProps<{ name: string; edge: EdgeSelection }>();

const sourceBlock = useQuery('describeBlock', () => ({
  step: props.edge.step,
  name: props.name,
  block: props.edge.from,
}));
const takenCount = computed(() =>
  sourceBlock.data?.successors.reduce(
    (sum, { label, count }) => sum + (label === props.edge.to ? (count ?? NaN) : 0),
    0,
  ),
);
</script>

<template>
  <div class="stack">
    <div class="bar">
      <h3 class="mono clip">{{ edge.from }} → {{ edge.to }}</h3>
      <span v-if="sourceBlock.data && takenCount !== undefined && takenCount >= 0" class="muted clip">
        Taken {{ formatFullCount(takenCount) }} of {{ formatFullCount(sourceBlock.data.count) }} times
      </span>
      <span class="grow" />
      <StepButtons
        label="Mark as bailout"
        :request="{ passes: ['prune'], function: name, settings: { 'prune.edges': `${edge.from}>${edge.to}` } }"
      />
    </div>
    <p class="muted">
      A bailout calls a cold continuation that executes the rest of the function. Blocks reachable only through this
      edge are moved out of the function.
    </p>
  </div>
</template>

<style scoped>
p {
  padding: 8px 10px;
}
</style>
