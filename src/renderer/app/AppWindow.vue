<script setup lang="ts">
import { useTitle } from '@vueuse/core';
import { ref } from 'vue';
import { useImporter } from '../features/import/importer.ts';
import ImportDialogs from '../features/import/ImportDialogs.vue';
import ProgramDialogs from '../features/programs/ProgramDialogs.vue';
import BuildDialog from '../features/project/BuildDialog.vue';
import { useProjects } from '../features/project/projects.ts';
import ReportDialogs from '../features/reports/ReportDialogs.vue';
import CommandPalette from '../features/search/CommandPalette.vue';
import { useModules } from '../state/modules.ts';
import { useTime } from '../state/time.ts';
import TimePanel from '../features/time/TimePanel.vue';
import { restoreUiState } from './restore-ui-state.ts';
import WelcomeScreen from '../features/welcome/WelcomeScreen.vue';
import { listenForCommands } from '../state/commands.ts';
import PreviewPromptDialog from '../features/passes/PreviewPromptDialog.vue';
import { suppressRepeatedClicks } from '../ui/single-click.ts';
import { recoverLostFocus } from './focus-recovery.ts';
import { getPanels } from './panels.ts';
import DropTarget from './DropTarget.vue';
import NoticeStack from './NoticeStack.vue';
import StatusBar from './StatusBar.vue';
import ToolBar from './ToolBar.vue';
import WorkbenchPanes from './WorkbenchPanes.vue';

const modules = useModules();
const importer = useImporter();
const projects = useProjects();
const time = useTime();
const isReady = ref(false);

listenForCommands();
recoverLostFocus();
suppressRepeatedClicks();
useTitle(() => (modules.current ? `${modules.current.displayName} – Hotbench` : 'Hotbench'));
void restoreUiState().then(() => {
  isReady.value = true;
  return importer.openPendingFiles();
});
</script>

<template>
  <div class="stack">
    <ToolBar />
    <main class="grow">
      <template v-if="isReady">
        <WorkbenchPanes v-if="modules.current" />
        <TimePanel v-else-if="time.profile" />
        <WelcomeScreen v-else />
      </template>
    </main>
    <NoticeStack />
    <StatusBar />
    <ReportDialogs />
    <CommandPalette :getPanels="getPanels" />
    <PreviewPromptDialog />
    <ImportDialogs />
    <ProgramDialogs />
    <BuildDialog v-if="projects.form" :form="projects.form" @close="projects.form = null" />
    <DropTarget @drop="importer.openPaths" />
  </div>
</template>
