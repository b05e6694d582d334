<script setup lang="ts">
import { useId } from 'vue';

defineProps<{ label: string; hint?: string }>();

const id = useId();
</script>

<template>
  <div class="form-field">
    <label :for="id">{{ label }}</label>
    <div class="control"><slot :id="id" /></div>
    <p v-if="hint" class="muted hint">{{ hint }}</p>
  </div>
</template>

<style scoped>
.form-field {
  display: grid;
  grid-template-columns: 104px minmax(0, 1fr);
  align-items: center;
  gap: 2px 8px;
}

.control {
  display: flex;
  align-items: center;
  gap: 6px;
}

.hint {
  grid-column: 2;
  font-size: var(--text-small);
}
</style>
