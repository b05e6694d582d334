<script setup lang="ts">
import { computed } from 'vue';
import { formatMilliseconds } from './format-time.ts';
import { usePasses } from './passes.ts';

const passes = usePasses();
const timings = computed(() => passes.outcome.data?.timings.toSorted((a, b) => b.milliseconds - a.milliseconds));
</script>

<template>
  <div class="timings">
    <label class="check"><input v-model="passes.verifyEach" type="checkbox" />Verify each pass</label>
    <ul class="selectable" aria-label="Pass timings">
      <li v-for="{ name, milliseconds } in timings" :key="name">
        <span class="time muted">{{ formatMilliseconds(milliseconds) }}</span>
        <span class="clip" :title="name">{{ name }}</span>
      </li>
    </ul>
  </div>
</template>

<style scoped>
.timings {
  padding: 6px 10px;
  border-bottom: 1px solid var(--border);
  font-size: var(--text-small);
}

ul {
  margin: 4px 0 0;
  padding: 0;
  columns: 260px;
}

li {
  display: flex;
  gap: 8px;
}

.time {
  flex: none;
  min-width: 52px;
  text-align: right;
  font-variant-numeric: tabular-nums;
}
</style>
