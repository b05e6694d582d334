<script setup lang="ts">
import { computed } from 'vue';
import type { GraphDiff } from '../../../shared/graph.ts';
import { formatFullCount, formatPercentage, formatShortCount } from '../../ui/format.ts';

const props = defineProps<{
  summary: GraphDiff['summary'];
  /** True if code moved to a new function, in which case a lower branch count is not a saving. */
  hasMovedCode: boolean;
}>();

const branchChange = computed(() => {
  const [before, after] = [props.summary.before.dynamicBranchCount, props.summary.after.dynamicBranchCount];
  return !props.hasMovedCode && before && after !== null ? after / before - 1 : 0;
});
</script>

<template>
  <p class="changes clip">
    <span class="muted">Blocks</span> {{ formatFullCount(summary.before.blockCount) }} →
    {{ formatFullCount(summary.after.blockCount) }}
    <span class="muted">Instructions</span>
    {{ formatFullCount(summary.before.instructionCount) }} → {{ formatFullCount(summary.after.instructionCount) }}
    <template v-if="summary.after.dynamicBranchCount !== null">
      <span class="muted" title="Dynamic branch count, estimated from the profile">
        Expected branches{{ hasMovedCode ? ' in this function' : '' }}
      </span>
      {{ formatShortCount(summary.before.dynamicBranchCount) }} →
      {{ formatShortCount(summary.after.dynamicBranchCount) }}
      <strong v-if="branchChange !== 0">
        {{ branchChange < 0 ? '−' : '+' }}{{ formatPercentage(Math.abs(branchChange)) }}
      </strong>
    </template>
  </p>
</template>

<style scoped>
.changes {
  font-size: var(--text-small);
}

.muted:not(:first-child) {
  margin-left: 10px;
}
</style>
