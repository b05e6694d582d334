<script setup lang="ts">
import { SplitterGroup, SplitterPanel, SplitterResizeHandle } from 'reka-ui';

defineProps<{
  /** Storage key for the pane sizes. */
  name: string;
  direction: 'horizontal' | 'vertical';
  /** Initial size of each pane in percent, keyed by slot name. */
  sizes: Record<string, number>;
  /** If set, all other panes are hidden. */
  maximizedPane?: string;
}>();
</script>

<template>
  <SplitterGroup :auto-save-id="name" :direction="direction">
    <template v-for="(size, pane, index) in sizes" :key="pane">
      <SplitterResizeHandle v-if="index > 0" v-show="!maximizedPane" class="handle" :aria-label="`Resize ${pane}`" />
      <SplitterPanel
        v-show="!maximizedPane || pane === maximizedPane"
        :id="`${name}-${pane}`"
        :default-size="size"
        :min-size="10"
        ><slot :name="pane"
      /></SplitterPanel>
    </template>
  </SplitterGroup>
</template>

<style scoped>
.handle {
  z-index: 1;
  flex: 0 0 1px;
  background: var(--border);
}

.handle:is([data-state='hover'], [data-state='drag'], :focus-visible) {
  outline: 1px solid var(--accent);
  outline-offset: 0;
  background: var(--accent);
}
</style>
