<script setup lang="ts">
import { ImageDown } from '@lucide/vue';
import { useId } from 'vue';
import type { Input } from '../../../shared/api/index.ts';
import { callApi } from '../../api/client.ts';
import { useActivity } from '../../state/activity.ts';
import { runCommand, useCommand } from '../../state/commands.ts';
import { useNotices } from '../../state/notices.ts';
import IconButton from '../../ui/IconButton.vue';

const props = defineProps<{
  graph: Input<'getFunctionGraph'> | undefined;
  /** Returns the graph as a Base64-encoded PNG. */
  renderPng: () => Promise<string>;
}>();

const FORMATS = [
  { format: 'svg', title: 'SVG', command: 'saveSvg' },
  { format: 'png', title: 'PNG', command: 'savePng' },
  { format: 'dot', title: 'dot', command: 'saveDot' },
] as const;

const activity = useActivity();
const notices = useNotices();
const menuId = useId();

async function saveGraph(format: (typeof FORMATS)[number]['format']): Promise<void> {
  const { graph } = props;
  const baseName = graph?.name.replace(/[^\w.-]+/g, '_').slice(0, 100);
  const path = graph && (await callApi('chooseFileToSave', { title: 'Save graph', name: `${baseName}.${format}` }));
  if (!path) return;
  await activity.runTask(
    'Saving the graph',
    async (task) => {
      if (format === 'png') await callApi('saveImage', { path, base64: await props.renderPng() });
      else await callApi('saveGraph', { ...graph, format, path }, task);
      notices.showNotice('info', `Saved to ${path}`);
    },
    { lock: null },
  );
}

for (const { format, command } of FORMATS) {
  useCommand(
    command,
    () => saveGraph(format),
    () => props.graph !== undefined,
  );
}
</script>

<template>
  <IconButton :icon="ImageDown" label="Save graph" :popovertarget="menuId" />
  <div :id="menuId" class="menu" popover>
    <button
      v-for="{ title, command } in FORMATS"
      :key="command"
      class="button quiet"
      :popovertarget="menuId"
      @click="runCommand(command)"
    >
      Save as {{ title }}…
    </button>
  </div>
</template>

<style scoped>
.menu:popover-open {
  position-area: bottom span-left;
  display: grid;
  margin: 2px 0;
  padding: 4px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  background: var(--surface-raised);
  box-shadow: var(--shadow);
  color: inherit;
}
</style>
