<script setup lang="ts">
import { computed, reactive, ref } from 'vue';
import { MAX_PROFILE_NAME_LENGTH, MAX_PROFILE_WEIGHT } from '../../../shared/profiles.ts';
import type { Task } from '../../api/tasks.ts';
import TaskDialog from '../tasks/TaskDialog.vue';
import FormField from '../../ui/FormField.vue';
import { useProfiles } from './profiles.ts';

const emit = defineEmits<{ close: [] }>();

const MIN_WEIGHT = 1 / MAX_PROFILE_WEIGHT;

const profiles = useProfiles();
const name = ref('');
const parts = reactive(
  profiles.items
    .toReversed()
    .map(({ id, name }) => ({ profileId: id, name, weight: 1, included: profiles.items.length === 2 })),
);
const included = computed(() => parts.filter((part) => part.included).reverse());

async function mergeProfiles(task: Task): Promise<void> {
  const weightedParts = included.value.map(({ profileId, weight }) => ({ profileId: profileId, weight }));
  await profiles.mergeProfiles({ parts: weightedParts, name: name.value.trim() || undefined }, task);
  emit('close');
}
</script>

<template>
  <TaskDialog
    title="Merge profiles"
    action="Merge"
    :runTask="mergeProfiles"
    :disabled="included.length < 2"
    @close="emit('close')"
  >
    <p class="muted">Multiplies each profile's counts by its weight and stores the sum as a new profile.</p>
    <ul class="scroll">
      <li v-for="part in parts" :key="part.profileId">
        <label class="check grow">
          <input v-model="part.included" type="checkbox" /><span class="clip">{{ part.name }}</span>
        </label>
        <span class="muted">×</span>
        <input
          v-model="part.weight"
          class="field numeric"
          type="number"
          step="any"
          required
          :min="MIN_WEIGHT"
          :max="MAX_PROFILE_WEIGHT"
          :disabled="!part.included"
          :aria-label="`Weight of ${part.name}`"
        />
      </li>
    </ul>
    <FormField v-slot="{ id }" label="Name">
      <input :id v-model="name" class="field grow" :maxlength="MAX_PROFILE_NAME_LENGTH" placeholder="Merged" />
    </FormField>
  </TaskDialog>
</template>

<style scoped>
ul {
  max-height: 300px;
  border: 1px solid var(--border);
  border-radius: var(--radius);
}

li {
  display: flex;
  align-items: center;
  gap: 6px;
  padding: 4px 8px;
}

li + li {
  border-top: 1px solid var(--border);
}

.check {
  gap: 7px;
}

.numeric {
  width: 84px;
}

.numeric:disabled {
  opacity: 0.45;
}
</style>
