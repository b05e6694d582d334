<script setup lang="ts">
import type { Progress } from '../../../shared/api/call.ts';

defineProps<{ progress: Progress }>();
defineEmits<{ cancel: [] }>();
</script>

<template>
  <div class="task delayed-fade-in" role="group" :aria-label="progress.label">
    <span role="status" class="clip">{{ progress.label }}…</span>
    <progress v-if="progress.fraction === null" aria-label="Progress" />
    <progress v-else aria-label="Progress" :value="progress.fraction" />
    <button class="link" @click="$emit('cancel')">Cancel</button>
  </div>
</template>

<style scoped>
.task {
  display: flex;
  align-items: center;
  gap: 8px;
  min-width: 0;
}

progress {
  flex: 0 1 100px;
  min-width: 24px;
  accent-color: var(--accent);
}
</style>
