<script setup lang="ts">
import { GitCompareArrows, ListRestart, ListVideo, Save, Timer } from '@lucide/vue';
import { computed } from 'vue';
import type { StepSummary } from '../../../shared/api/steps.ts';
import { useQuery } from '../../api/use-query.ts';
import { useReports } from '../reports/reports.ts';
import { useComparison } from '../diff/comparison.ts';
import { usePrograms } from '../programs/programs.ts';
import StepMeasurements from '../programs/StepMeasurements.vue';
import { useModules } from '../../state/modules.ts';
import { useActivity } from '../../state/activity.ts';
import BranchList from './BranchList.vue';
import CommandButton from '../commands/CommandButton.vue';
import { formatCountWithNoun, formatDateTime, formatFullCount } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';
import { formatStepSettings, formatStepTitle } from '../../../shared/step-title.ts';

const activity = useActivity();
const comparison = useComparison();
const modules = useModules();
const programs = usePrograms();
const reports = useReports();
const replayQuery = useQuery('listReplayRequests', () =>
  modules.current && modules.steps.length === 1 && !modules.current.projectId ? { module: modules.current.id } : null,
);
const replayRequests = computed(() => (replayQuery.request?.module === modules.currentId && replayQuery.data) || []);

function formatStepDetails({
  request,
  createdAt,
  changedFunctionCount,
  appliedCount,
  missedCount,
}: StepSummary): string[] {
  if (!request) return [formatDateTime(createdAt)];
  const settings = formatStepSettings(request);
  return [
    `${formatCountWithNoun(changedFunctionCount, 'function')} changed`,
    `${formatFullCount(appliedCount)} applied, ${formatFullCount(missedCount)} missed`,
    ...settings,
  ];
}
</script>

<template>
  <div class="stack scroll">
    <div class="bar recipes">
      <CommandButton command="saveRecipe" :icon="Save">Save recipe</CommandButton>
      <CommandButton command="applyRecipe" :icon="ListVideo">Apply recipe</CommandButton>
    </div>
    <div v-if="replayRequests.length > 0" class="replay">
      <p class="muted">A previous build of this module has steps.</p>
      <button
        class="button"
        :disabled="activity.busy"
        @click="reports.applySteps('Replaying the steps', replayRequests)"
      >
        <ListRestart />Replay {{ formatCountWithNoun(replayRequests.length, 'step') }}
      </button>
    </div>
    <BranchList />
    <div class="bar">
      <h3 class="muted clip">Steps of {{ modules.branch?.name }}</h3>
    </div>
    <ol aria-label="Steps">
      <li v-for="(step, index) in modules.steps" :key="step.id">
        <button
          :class="['step', { undone: index > modules.headIndex }]"
          :aria-current="index === modules.headIndex"
          :disabled="activity.busy"
          @click="modules.moveHead(step.id)"
        >
          <span class="number muted numeric">{{ index }}</span>
          <span class="grow lines">
            <span class="title clip" :title="formatStepTitle(step)">{{ formatStepTitle(step) }}</span>
            <span v-for="line in formatStepDetails(step)" :key="line" class="muted clip">{{ line }}</span>
          </span>
        </button>
        <IconButton
          v-if="step.changedFunctionCount > 0"
          class="compare"
          :icon="GitCompareArrows"
          :label="`Diff of step ${index}`"
          @click="comparison.showDiff({ before: modules.steps[index - 1].id, after: step.id })"
        />
        <IconButton
          v-if="step.changedFunctionCount > 0 && modules.hasCapability('canBuild') && !modules.current?.projectId"
          class="measure"
          :icon="Timer"
          :label="`Measure step ${index}`"
          :disabled="!programs.canRun()"
          @click="programs.openMeasureDialog(modules.steps[index - 1].id, step.id)"
        />
        <StepMeasurements :step="step.id" />
      </li>
    </ol>
    <p class="muted hint">Click a step to undo or redo to it. A new step after an undo starts a branch.</p>
  </div>
</template>

<style scoped>
.recipes {
  gap: 2px;
  padding: 0 5px;
}

.replay {
  display: grid;
  justify-items: start;
  gap: 5px;
  padding: 8px 10px;
  border-bottom: 1px solid var(--border);
}

h3 {
  font-size: var(--text-small);
}

li {
  position: relative;
}

.compare,
.measure {
  position: absolute;
  top: 4px;
  right: 5px;
}

.measure {
  top: 30px;
}

.step {
  display: flex;
  gap: 8px;
  width: 100%;
  padding: 7px 34px 7px 10px;
  border-bottom: 1px solid var(--border);
}

.step:hover {
  background: var(--surface-hover);
}

.step[aria-current='true'] {
  background: var(--surface-selected);
}

.number {
  flex: 0 0 16px;
}

.lines {
  display: grid;
}

.title {
  font-weight: 600;
}

.undone .title {
  color: var(--text-muted);
  font-weight: normal;
  text-decoration: line-through;
}

.hint {
  padding: 10px;
  font-size: var(--text-small);
}
</style>
