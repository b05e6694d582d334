<script setup lang="ts">
import { X } from '@lucide/vue';
import FormField from './FormField.vue';
import IconButton from './IconButton.vue';

/** Read-only, because only paths from a file dialog are authorized. `fallback` is displayed if `path` is empty. */
defineProps<{ label: string; path: string | null; fallback: string; hint?: string }>();
defineEmits<{ choose: []; clear: [] }>();
</script>

<template>
  <FormField v-slot="{ id }" :label :hint>
    <output :id :class="['field mono grow clip', { muted: !path }]" :title="path || fallback">
      <bdi>{{ path || fallback }}</bdi>
    </output>
    <IconButton v-if="path" type="button" :icon="X" :label="`Clear: ${label}`" @click="$emit('clear')" />
    <button type="button" class="button" :aria-label="`Choose: ${label}`" @click="$emit('choose')">Choose…</button>
  </FormField>
</template>

<style scoped>
output {
  align-content: center;
  /* Truncate the start of a long path, so that the file name remains visible. */
  direction: rtl;
  text-align: left;
  border-color: var(--border);
  background: var(--surface-raised);
}
</style>
