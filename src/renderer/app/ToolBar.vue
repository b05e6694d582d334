<script setup lang="ts">
import {
  ArrowLeft,
  ArrowRight,
  CircleDot,
  FileText,
  Flame,
  FileInput,
  House,
  Redo2,
  Search,
  Timer,
  Undo2,
} from '@lucide/vue';
import ExportButton from '../features/exports/ExportButton.vue';
import { useModules } from '../state/modules.ts';
import { useNavigation } from '../state/navigation.ts';
import { useTime } from '../state/time.ts';
import SettingsButton from '../features/settings/SettingsButton.vue';
import CommandButton from '../features/commands/CommandButton.vue';
import { getShortcut, useCommand } from '../state/commands.ts';

const modules = useModules();
const time = useTime();

// Instantiate the store now, so that it starts recording the navigation history.
useNavigation();
useCommand(
  'showStartPage',
  () => (modules.currentId = time.standaloneId = null),
  () => modules.current !== null || time.profile !== null,
);
</script>

<template>
  <header class="bar toolbar">
    <h1><Flame />Hotbench</h1>
    <CommandButton command="back" :icon="ArrowLeft" aria-label="Back" />
    <CommandButton command="forward" :icon="ArrowRight" aria-label="Forward" />
    <CommandButton command="showStartPage" :icon="House" aria-label="Start page" />
    <CommandButton command="open" :icon="FileInput">Open</CommandButton>
    <select v-if="modules.current" v-model="modules.currentId" class="field" aria-label="Module">
      <option v-for="module in modules.items" :key="module.id" :value="module.id">
        {{ module.displayName }}
      </option>
    </select>
    <span class="grow" />
    <CommandButton command="search" :icon="Search" class="search muted">
      <span class="grow">Search</span><kbd>{{ getShortcut('search') }}</kbd>
    </CommandButton>
    <span class="grow" />
    <template v-if="modules.current">
      <CommandButton command="undo" :icon="Undo2">Undo</CommandButton>
      <CommandButton command="redo" :icon="Redo2">Redo</CommandButton>
      <template v-if="modules.hasCapability('canBuild')">
        <CommandButton command="record" :icon="CircleDot">Record</CommandButton>
        <CommandButton command="measure" :icon="Timer">Measure</CommandButton>
      </template>
      <template v-if="modules.hasCapability('canEdit')">
        <CommandButton command="exportReport" :icon="FileText">Report</CommandButton>
        <ExportButton />
      </template>
    </template>
    <SettingsButton />
  </header>
</template>

<style scoped>
.toolbar {
  height: 40px;
  background: var(--surface-raised);
}

h1 {
  display: flex;
  align-items: center;
  gap: 5px;
  margin-right: 8px;
  font-size: 13.5px;
  font-weight: 600;
}

h1 .lucide {
  width: 17px;
  height: 17px;
  color: var(--hot);
}

select {
  max-width: 240px;
}

.toolbar .search {
  flex: 0 1 280px;
  padding: 0 4px 0 8px;
  border-color: var(--border-strong);
  background: var(--surface);
}

@media (width < 1100px) {
  .toolbar {
    gap: 4px;
  }

  h1,
  .search kbd {
    display: none;
  }
}
</style>
