<script setup lang="ts">
import { Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { Task } from '../../api/tasks.ts';
import { MAX_PROFILE_NAME_LENGTH } from '../../../shared/profiles.ts';
import { formatEventWeight, type StoredTimeProfile } from '../../../shared/time.ts';
import { useTime } from '../../state/time.ts';
import { formatDateTime } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';
import TaskDialog from '../tasks/TaskDialog.vue';
import BinaryProblems from './BinaryProblems.vue';

const emit = defineEmits<{ close: [] }>();

const time = useTime();
const checkedIds = ref<number[]>([]);
const mergedIds = computed(() => time.profiles.map(({ id }) => id).filter((id) => checkedIds.value.includes(id)));
const removedId = ref<number | null>(null);

function renameProfile({ id, name }: StoredTimeProfile, { target }: Event): void {
  const input = target as HTMLInputElement;
  input.value = input.value.trim() || name;
  if (input.value !== name) void time.renameProfile(id, input.value);
}

async function mergeProfiles(task: Task): Promise<void> {
  await time.mergeProfiles(mergedIds.value, task);
  emit('close');
}
</script>

<template>
  <TaskDialog
    title="Time profiles"
    action="Merge"
    finished
    focusCloseButton
    :disabled="mergedIds.length < 2"
    :runTask="mergeProfiles"
    @close="emit('close')"
  >
    <p class="muted">Edit a name to rename its profile. Check two or more to store their sum as a new one.</p>
    <div v-for="profile in time.profiles.toReversed()" :key="profile.id" class="entry">
      <input v-model="checkedIds" type="checkbox" :value="profile.id" :aria-label="`Merge ${profile.name}`" />
      <input
        class="field grow"
        :aria-label="`Name of ${profile.name}`"
        :maxlength="MAX_PROFILE_NAME_LENGTH"
        :title="[profile.command, profile.note].filter(Boolean).join('\n')"
        :value="profile.name"
        @change="renameProfile(profile, $event)"
        @keydown.enter.prevent="renameProfile(profile, $event)"
      />
      <span class="numeric clip total">{{ formatEventWeight(profile.events[0].total, profile.events[0]) }}</span>
      <span class="muted">{{ formatDateTime(profile.createdAt) }}</span>
      <button
        v-if="removedId === profile.id"
        type="button"
        class="button remove"
        data-single-click
        @click="time.removeProfile(profile.id)"
      >
        Delete
      </button>
      <IconButton
        v-else
        type="button"
        :icon="Trash2"
        :label="`Delete ${profile.name}`"
        data-single-click
        @click="removedId = profile.id"
      />
    </div>
    <BinaryProblems v-if="time.profile" :profile="time.profile" includesLibraries />
  </TaskDialog>
</template>

<style scoped>
.entry {
  display: flex;
  align-items: center;
  gap: 8px;
  white-space: nowrap;
}

.total {
  width: 100px;
}

.remove {
  color: var(--danger);
}
</style>
