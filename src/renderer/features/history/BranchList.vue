<script setup lang="ts">
import { GitBranchPlus } from '@lucide/vue';
import { ref } from 'vue';
import { MAX_BRANCH_NAME_LENGTH, type BranchSummary } from '../../../shared/api/branches.ts';
import { callApi } from '../../api/client.ts';
import { useActivity } from '../../state/activity.ts';
import { useModules } from '../../state/modules.ts';
import { formatCountWithNoun } from '../../ui/format.ts';
import NamedEntry from '../../ui/NamedEntry.vue';
import { useComparison } from '../diff/comparison.ts';
import { formatChange, METRIC_LABELS, RESULT_STYLES } from '../programs/measurement-text.ts';
import { usePrograms } from '../programs/programs.ts';

const activity = useActivity();
const comparison = useComparison();
const modules = useModules();
const programs = usePrograms();
const newBranchId = ref<number>();

const getTip = ({ steps }: BranchSummary): number => steps[steps.length - 1].id;
const listLastMeasurement = (branch: BranchSummary): NonNullable<typeof programs.measurements.data> =>
  programs.measurements.data?.filter(({ step }) => step === getTip(branch)).slice(-1) ?? [];

function formatSteps({ steps }: BranchSummary): string {
  const passes = steps.flatMap(({ request }) => request?.passes ?? []);
  return passes.length === 0 ? 'No steps' : `${formatCountWithNoun(steps.length - 1, 'step')}: ${passes.join(', ')}`;
}

function formatDeleteLabel(branch: BranchSummary): string | null {
  if (branch === modules.branch) return null;
  const sharedIds = new Set(
    modules.branches.flatMap((other) => (other === branch ? [] : other.steps)).map(({ id }) => id),
  );
  const count = branch.steps.filter(({ id }) => !sharedIds.has(id)).length;
  return count === 0 ? 'Delete' : `Delete with ${formatCountWithNoun(count, 'step')}`;
}

async function startBranch(): Promise<void> {
  if (!modules.current) return;
  const { id: module, head } = modules.current;
  let branch: number | undefined;
  await modules.editBranches('Adding a branch', async () => {
    branch = (await callApi('addBranch', { module, name: 'branch', requests: [], parent: head })).id;
    await callApi('moveHead', { step: head, branch });
  });
  // Only now, because a rename is refused while the task holds its lock.
  newBranchId.value = branch;
}

const renameBranch = (branch: number, name: string): Promise<void> =>
  modules.editBranches('Renaming the branch', () => callApi('renameBranch', { branch, name }));
const removeBranch = (branch: number): Promise<void> =>
  modules.editBranches('Deleting the branch', () => callApi('removeBranch', { branch }));
</script>

<template>
  <div class="bar header">
    <h3 class="grow muted">Branches</h3>
    <button
      class="button quiet"
      title="Start a branch at the current step"
      :disabled="activity.busy"
      @click="startBranch"
    >
      <GitBranchPlus />New branch
    </button>
  </div>
  <ul aria-label="Branches">
    <NamedEntry
      v-for="branch in modules.branches"
      :key="branch.id"
      :name="branch.name"
      nameLabel="Branch name"
      :maxNameLength="MAX_BRANCH_NAME_LENGTH"
      :tooltip="`${branch.name}\n${formatSteps(branch)}`"
      :isActive="branch === modules.branch"
      :needsName="branch.id === newBranchId"
      :deleteLabel="formatDeleteLabel(branch)"
      @select="modules.moveHead(getTip(branch), branch.id)"
      @rename="renameBranch(branch.id, $event)"
      @delete="removeBranch(branch.id)"
    >
      <p class="muted clip">{{ formatSteps(branch) }}</p>
      <p v-for="measurement in listLastMeasurement(branch)" :key="measurement.createdAt">
        <strong :style="{ color: RESULT_STYLES[measurement.result].color }"
          >{{ RESULT_STYLES[measurement.result].title }}.</strong
        >
        {{ METRIC_LABELS[measurement.metric] }} {{ formatChange(measurement.ratio) }} against
        {{ modules.formatStepName(measurement.baseline) }}
      </p>
      <p v-if="branch.buildTiming">
        <strong :style="{ color: RESULT_STYLES[branch.buildTiming.result].color }"
          >{{ RESULT_STYLES[branch.buildTiming.result].title }}.</strong
        >
        Time of the last build {{ formatChange(branch.buildTiming.ratio) }} against the project's own flags
      </p>
      <template v-if="branch !== modules.branch && modules.head && modules.head !== getTip(branch)" #actions>
        <button
          class="link"
          title="Show how this branch differs from the current step"
          @click="comparison.showDiff({ before: modules.head, after: getTip(branch) })"
        >
          Diff
        </button>
        <button
          v-if="modules.hasCapability('canBuild')"
          class="link"
          :title="
            modules.current?.projectId
              ? 'Switch to this branch and build the project'
              : 'Time this branch against the current step'
          "
          :disabled="!programs.canRun()"
          @click="programs.measureBranch(branch.id, getTip(branch))"
        >
          Measure
        </button>
      </template>
    </NamedEntry>
  </ul>
</template>

<style scoped>
.header {
  padding-right: 5px;
}

h3 {
  font-size: var(--text-small);
}
</style>
