<script setup lang="ts">
import { onMounted, useTemplateRef } from 'vue';

const props = defineProps<{
  title: string;
  wide?: boolean;
  closeLabel?: string;
  /** If true, the close button and Escape emit `stop` instead of closing the dialog. */
  running?: boolean;
  /** If true, the close button has the initial focus. */
  focusCloseButton?: boolean;
}>();
const emit = defineEmits<{ close: []; stop: [] }>();

const dialog = useTemplateRef('dialog');
onMounted(() => dialog.value?.showModal());

function dismissDialog(): void {
  if (props.running) emit('stop');
  else dialog.value?.close();
}

/** A second Escape closes the dialog even if `cancel` is prevented, so a running task must be stopped here too. */
function close(): void {
  if (props.running) emit('stop');
  emit('close');
}
</script>

<template>
  <dialog ref="dialog" :class="['modal', { wide }]" :aria-label="title" @cancel.prevent="dismissDialog" @close="close">
    <h2>{{ title }}</h2>
    <div class="body scroll selectable"><slot /></div>
    <div class="actions">
      <span class="grow muted clip" aria-live="polite"><slot name="status" /></span>
      <button type="button" class="button" :autofocus="focusCloseButton" @click="dismissDialog">
        {{ running ? 'Stop' : (closeLabel ?? 'Cancel') }}
      </button>
      <slot name="actions" />
    </div>
  </dialog>
</template>

<style scoped>
dialog {
  width: 480px;
  padding: 14px 16px;
  border: 1px solid var(--border-strong);
  border-radius: 8px;
  background: var(--surface);
  color: var(--text);
  box-shadow: var(--shadow);
}

.wide {
  width: 620px;
}

dialog::backdrop {
  background: #0005;
}

h2 {
  font-size: 14px;
}

.body {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  max-height: calc(100vh - 150px);
  margin: 8px 0 14px;
  overflow-wrap: anywhere;
}

.actions {
  display: flex;
  align-items: center;
  gap: 8px;
}
</style>
