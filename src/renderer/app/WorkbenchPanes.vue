<script setup lang="ts">
import { Maximize2, Minimize2 } from '@lucide/vue';
import FunctionList from '../features/functions/FunctionList.vue';
import FunctionTitle from '../features/functions/FunctionTitle.vue';
import SplitPanes from '../ui/SplitPanes.vue';
import CommandButton from '../features/commands/CommandButton.vue';
import { useCommand } from '../state/commands.ts';
import { useLayout } from '../state/layout.ts';
import { focusPane } from './pane-focus.ts';
import PanelDock from './PanelDock.vue';

const layout = useLayout();

useCommand('maximizeView', () => (layout.maximized = !layout.maximized));
useCommand('nextPane', () => focusPane(1));
useCommand('previousPane', () => focusPane(-1));
</script>

<template>
  <SplitPanes
    name="columns"
    direction="horizontal"
    :sizes="{ functions: 20, middle: 59, inspector: 21 }"
    :maximizedPane="layout.maximized ? 'middle' : undefined"
  >
    <template #functions><FunctionList data-pane /></template>
    <template #middle>
      <SplitPanes
        name="rows"
        direction="vertical"
        :sizes="{ view: 76, details: 24 }"
        :maximizedPane="layout.maximized ? 'view' : undefined"
      >
        <template #view>
          <PanelDock dock="centre" label="Views"
            ><FunctionTitle /><CommandButton
              command="maximizeView"
              :icon="layout.maximized ? Minimize2 : Maximize2"
              aria-label="Maximize the view"
              :aria-pressed="layout.maximized"
          /></PanelDock>
        </template>
        <template #details><PanelDock dock="bottom" label="Details" /></template>
      </SplitPanes>
    </template>
    <template #inspector><PanelDock dock="right" label="Tools" /></template>
  </SplitPanes>
</template>
