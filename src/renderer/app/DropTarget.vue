<script setup lang="ts">
import { useDropZone } from '@vueuse/core';
import { bridge } from '../api/client.ts';

const emit = defineEmits<{ drop: [paths: string[]] }>();
const { isOverDropZone } = useDropZone(document.body, async (files) => {
  if (files) emit('drop', await bridge.acceptDrop(files));
});
</script>

<template>
  <div v-if="isOverDropZone" class="overlay">Drop to open</div>
</template>

<style scoped>
.overlay {
  position: fixed;
  inset: 8px;
  z-index: 20;
  display: grid;
  place-items: center;
  border: 2px dashed var(--accent);
  border-radius: 10px;
  background: color-mix(in srgb, var(--surface) 85%, transparent);
  color: var(--accent);
  font-size: 18px;
  pointer-events: none;
}
</style>
