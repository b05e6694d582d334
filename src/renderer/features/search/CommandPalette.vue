<script setup lang="ts">
import { Search } from '@lucide/vue';
import { until } from '@vueuse/core';
import { nextTick, ref, useId, useTemplateRef, watch, watchPostEffect } from 'vue';
import { useCommand } from '../../state/commands.ts';
import { COMMAND_PREFIX, useEntries, type Entry, type PanelLister } from './entries.ts';

const props = defineProps<{ getPanels: PanelLister }>();

const id = useId();
const dialog = useTemplateRef('dialog');
const text = ref<string | null>(null);
const cursor = ref(0);
const { entries, isLoading } = useEntries(text, props.getPanels);

function open(initialText: string): void {
  text.value = initialText;
  dialog.value?.showModal();
}

function close(): void {
  dialog.value?.close();
  text.value = null;
}

function moveCursor(distance: number): void {
  cursor.value = (cursor.value + distance + entries.value.length) % (entries.value.length || 1);
}

function runEntry(entry: Entry | undefined): void {
  if (!entry) return;
  close();
  entry.run();
}

/** Waits for pending queries, because Enter can be pressed before the results arrive. */
async function runCurrentEntry(): Promise<void> {
  await nextTick();
  await until(isLoading).toBe(false);
  runEntry(entries.value[cursor.value]);
}

watch(text, () => (cursor.value = 0));
watchPostEffect(() => document.getElementById(`${id}-${cursor.value}`)?.scrollIntoView({ block: 'nearest' }));
useCommand('search', () => open(''));
useCommand('showCommands', () => open(COMMAND_PREFIX));
</script>

<template>
  <dialog ref="dialog" aria-label="Search" closedby="any" @cancel="close">
    <label class="bar">
      <Search class="muted" />
      <input
        v-model="text"
        class="grow"
        role="combobox"
        aria-label="Search"
        :aria-expanded="entries.length > 0"
        :aria-controls="id"
        :aria-activedescendant="entries[cursor] && `${id}-${cursor}`"
        placeholder="Function, block, value, translation ID or command"
        @keydown.down.prevent="moveCursor(1)"
        @keydown.up.prevent="moveCursor(-1)"
        @keydown.enter.prevent="runCurrentEntry"
      />
    </label>
    <ul v-show="entries.length > 0" :id="id" class="scroll" role="listbox" aria-label="Results" :aria-busy="isLoading">
      <li
        v-for="(entry, index) in entries"
        :id="`${id}-${index}`"
        :key="index"
        role="option"
        :aria-selected="index === cursor"
        @click="runEntry(entry)"
      >
        <span class="kind muted">{{ entry.kind }}</span>
        <span :class="['title clip', { 'mono symbol': entry.kind !== 'command' }]">{{ entry.title }}</span>
        <span class="grow clip muted detail">{{ entry.detail }}</span>
        <kbd v-if="entry.shortcut">{{ entry.shortcut }}</kbd>
      </li>
    </ul>
    <p class="muted hint">
      {{ entries.length === 0 && !isLoading ? 'No matches. Try a shorter query.' : '' }}
      Blocks and values are searched in the selected function. Start with &gt; for commands.
    </p>
  </dialog>
</template>

<style scoped>
dialog {
  width: 660px;
  margin-top: 48px;
  padding: 0;
  border: 1px solid var(--border-strong);
  border-radius: 8px;
  background: var(--surface);
  box-shadow: var(--shadow);
  color: inherit;
}

.bar {
  height: 40px;
}

input {
  border: 0;
  outline: 0;
  background: none;
  font-size: 14px;
}

ul {
  max-height: 54vh;
  padding: 4px 0;
}

li {
  display: flex;
  align-items: center;
  gap: 10px;
  height: 26px;
  padding: 0 10px;
}

li:hover {
  background: var(--surface-hover);
}

li[aria-selected='true'] {
  background: var(--surface-selected);
}

.kind {
  flex: 0 0 66px;
}

.title {
  max-width: 65%;
}

.kind,
.detail,
.hint {
  font-size: var(--text-small);
}

.hint {
  padding: 6px 10px;
  border-top: 1px solid var(--border);
  background: var(--surface-raised);
}
</style>
