<script setup lang="ts">
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui';
import { computed, watchEffect } from 'vue';
import DeferredMount from '../ui/DeferredMount.vue';
import { useCommand } from '../state/commands.ts';
import { useLayout, type Dock } from '../state/layout.ts';
import { getPanels } from './panels.ts';

const props = defineProps<{ dock: Dock; label: string }>();
const layout = useLayout();
const { tabs } = layout;
const panels = computed(() => getPanels(props.dock));

watchEffect(() => {
  if (!panels.value.some(({ id }) => id === tabs[props.dock]))
    tabs[props.dock] = (panels.value.find(({ id }) => id === 'graph') ?? panels.value[0]).id;
});

if (props.dock !== 'centre') {
  useCommand(props.dock === 'bottom' ? 'nextDetails' : 'nextTools', () => {
    const next = panels.value.findIndex(({ id }) => id === tabs[props.dock]) + 1;
    layout.showPanel(props.dock, panels.value[next % panels.value.length].id);
  });
}
</script>

<template>
  <TabsRoot v-model="tabs[dock]" class="stack dock" data-pane :data-dock="dock">
    <div class="bar header">
      <TabsList class="tabs" :aria-label="label">
        <TabsTrigger v-for="panel in panels" :key="panel.id" :value="panel.id" class="tab">
          <component :is="panel.icon" />{{ panel.title }}
        </TabsTrigger>
      </TabsList>
      <slot />
    </div>
    <TabsContent v-for="panel in panels" :key="panel.id" :value="panel.id" class="grow" tabindex="-1">
      <DeferredMount><component :is="panel.component" /></DeferredMount>
    </TabsContent>
  </TabsRoot>
</template>

<style scoped>
.dock {
  container: dock / inline-size;
}

/* In a narrow dock, toolbars wrap and tabs drop their icons, so that no control is clipped. */
@container dock (width < 720px) {
  [role='tabpanel'] :deep(.bar) {
    flex-wrap: wrap;
    row-gap: 3px;
    height: auto;
    min-height: var(--bar-height);
    padding-block: 3px;
  }

  [data-dock='centre'] .tab .lucide {
    display: none;
  }
}

@container dock (width < 256px) {
  .tab .lucide {
    display: none;
  }
}

.header {
  container-type: inline-size;
  padding-left: 2px;
  background: var(--surface-raised);
}

.tabs {
  display: flex;
  flex: none;
  max-width: 100%;
  height: 100%;
  overflow-x: auto;
  scrollbar-width: none;
}

.tab {
  display: flex;
  align-items: center;
  gap: 5px;
  padding: 0 9px;
  color: var(--text-muted);
}

.tab:hover,
.tab[data-state='active'] {
  color: var(--text);
}

.tab[data-state='active'] {
  box-shadow: inset 0 -2px var(--accent);
}
</style>
