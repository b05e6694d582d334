<script setup lang="ts">
import { Settings2, Timer } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import type { ProjectFunctionRow } from '../../../shared/api/projects.ts';
import { useQuery } from '../../api/use-query.ts';
import { useLayout } from '../../state/layout.ts';
import { useModules } from '../../state/modules.ts';
import { useNavigation } from '../../state/navigation.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import { formatDateTime, getBaseName } from '../../ui/format.ts';
import QueryResult from '../../ui/QueryResult.vue';
import { isEnabled, runCommand } from '../../state/commands.ts';
import ProgramOutput from '../programs/ProgramOutput.vue';
import BuildResultView from './BuildResultView.vue';
import ProjectFunctions from './ProjectFunctions.vue';
import { useProjects } from './projects.ts';

const layout = useLayout();
const modules = useModules();
const navigation = useNavigation();
const projects = useProjects();
const project = useQuery('describeProject', () =>
  modules.current?.projectId ? { project: modules.current.projectId, head: modules.current.head } : null,
);
const experimentIndex = ref(0);
const experiment = computed(() => project.data?.experiments.at(experimentIndex.value));
watch(
  () => project.data?.experiments.at(0)?.id,
  () => (experimentIndex.value = 0),
);

function openModule(module: number): void {
  modules.currentId = module;
  layout.tabs.centre = 'overview';
}

function openFunction({ module, name }: ProjectFunctionRow): void {
  openModule(module);
  navigation.goTo({ function: name });
}
</script>

<template>
  <div class="stack scroll" tabindex="0" role="region" aria-label="Project">
    <QueryResult v-slot="{ data }" :query="project">
      <div class="project">
        <header>
          <h2 class="clip" :title="data.directory">{{ getBaseName(data.directory) }}</h2>
          <select v-if="data.experiments.length > 0" v-model="experimentIndex" class="field" aria-label="Experiment">
            <option v-for="({ id, createdAt }, index) in data.experiments" :key="id" :value="index">
              Build {{ data.experiments.length - index }}, {{ formatDateTime(createdAt) }}
            </option>
          </select>
          <span class="grow" />
          <button class="button" :disabled="!isEnabled('record')" @click="runCommand('record')">
            <Settings2 />Commands…
          </button>
          <button class="button primary" :disabled="!isEnabled('measure')" @click="runCommand('measure')">
            <Timer />Rebuild and measure
          </button>
        </header>
        <CalloutBox v-if="experimentIndex > 0" tone="warning"
          >This is an earlier build. A later one has replaced its binaries.</CalloutBox
        >
        <CalloutBox v-else-if="data.hasUnbuiltSteps" tone="warning"
          >The steps have changed since this build. Rebuild to put them in the binaries.</CalloutBox
        >
        <BuildResultView
          v-if="experiment"
          :result="experiment.result"
          :modulesByArtifact="data.modulesByArtifact"
          @openModule="openModule"
          @adoptTrial="projects.adoptTrial($event, data.modulesByArtifact)"
        />
        <ProjectFunctions
          v-if="data.hottestFunctions.length > 0"
          :rows="data.hottestFunctions"
          :isEstimate="data.commands.profile !== undefined"
          @openFunction="openFunction"
        />
        <details v-if="experiment?.id === projects.loggedExperimentId" class="selectable">
          <summary>Build log</summary>
          <ProgramOutput :text="projects.log" />
        </details>
      </div>
    </QueryResult>
  </div>
</template>

<style scoped>
.project {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 14px;
  padding: 14px 16px;
}

header {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px;
}

h2 {
  font-size: 16px;
  font-weight: 600;
}

summary {
  margin-bottom: 4px;
}
</style>
