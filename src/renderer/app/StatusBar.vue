<script setup lang="ts">
import { computed } from 'vue';
import ProfileStatus from '../features/profiles/ProfileStatus.vue';
import { useModules } from '../state/modules.ts';
import { useNotices } from '../state/notices.ts';
import WorkspaceMenu from '../features/settings/WorkspaceMenu.vue';
import { FORMAT_TITLES } from '../ui/format.ts';
import { runningTasks } from '../api/tasks.ts';
import TaskProgress from '../features/tasks/TaskProgress.vue';

const modules = useModules();
const notices = useNotices();
const listedTasks = computed(() =>
  [...runningTasks].flatMap(({ id, progress, cancel }) => (progress ? { id, progress, cancel } : [])),
);

function cancelQueries(): void {
  for (const task of runningTasks) if (!task.progress) task.cancel();
}
</script>

<template>
  <footer class="bar status muted" :aria-busy="runningTasks.size > 0">
    <WorkspaceMenu />
    <template v-if="modules.current">
      <span>{{ FORMAT_TITLES[modules.current.format] }}</span>
      <ProfileStatus />
      <span v-if="modules.branches.length > 1" class="clip">Branch: {{ modules.branch?.name }}</span>
      <span>{{
        modules.headIndex > 0 ? `Step ${modules.headIndex} of ${modules.steps.length - 1}` : 'As imported'
      }}</span>
    </template>
    <span class="grow clip message" aria-live="polite" :title="notices.statusNotice?.message">{{
      notices.statusNotice?.message
    }}</span>
    <TaskProgress v-for="{ id, progress, cancel } in listedTasks" :key="id" :progress @cancel="cancel" />
    <TaskProgress
      v-if="listedTasks.length === 0 && runningTasks.size > 0"
      :progress="{ label: 'Loading', fraction: null }"
      @cancel="cancelQueries"
    />
  </footer>
</template>

<style scoped>
.status {
  gap: 18px;
  height: 24px;
  padding-left: 4px;
  border-top: 1px solid var(--border);
  border-bottom: 0;
  background: var(--surface-raised);
  font-size: var(--text-small);
}

.message {
  flex-basis: 0;
  color: var(--accent);
  font-weight: 600;
  text-align: right;
}
</style>
