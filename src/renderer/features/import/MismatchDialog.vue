<script setup lang="ts">
import { computed } from 'vue';
import type { ProfileMatch } from '../../../shared/profile-match.ts';
import { useQuery } from '../../api/use-query.ts';
import TaskDialog from '../tasks/TaskDialog.vue';
import CalloutBox from '../../ui/CalloutBox.vue';
import { formatPercentage, formatShortCount } from '../../ui/format.ts';
import { useActivity } from '../../state/activity.ts';
import { useImporter } from './importer.ts';

const props = defineProps<{ profile: string; match: ProfileMatch }>();

const MAX_DISPLAYED_FUNCTIONS = 6;

const activity = useActivity();
const importer = useImporter();
const unmatched = computed(() =>
  props.match.functions.filter(({ status }) => status !== 'matched').slice(0, MAX_DISPLAYED_FUNCTIONS),
);
const displayNames = useQuery('listShortNames', () => ({ names: unmatched.value.map(({ name }) => name) }));
const promptForFlags = (): Promise<void> =>
  activity.runTask('Opening', (task) => importer.respondToPrompt({ compilerFlags: undefined }, task), {
    lock: 'import',
  });
</script>

<template>
  <TaskDialog
    :title="`The profile “${profile}” does not match the code`"
    action="Apply anyway"
    :runTask="(task) => importer.respondToPrompt({ allowMismatch: true }, task)"
    requiresConfirmation
  >
    <p>Matched functions account for {{ formatPercentage(match.matchedFraction) }} of the profile's total count.</p>
    <CalloutBox v-for="{ message } in match.causes" :key="message" tone="warning">{{ message }}</CalloutBox>
    <table v-if="unmatched.length > 0" class="data-table">
      <thead>
        <tr>
          <th>Hottest unmatched functions</th>
          <th class="narrow">Status</th>
          <th class="narrow numeric">Total count</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ name, status, totalCount }, index) in unmatched" :key="index">
          <td class="clip" :title="name">{{ displayNames.data?.[index] ?? name }}</td>
          <td>{{ status }}</td>
          <td class="numeric">{{ formatShortCount(totalCount) }}</td>
        </tr>
      </tbody>
    </table>
    <p class="muted">Nothing was stored. If you apply the profile, unmatched functions have unknown counts.</p>
    <template #actions>
      <button v-if="importer.pending?.request.compilerFlags !== undefined" class="button" @click="promptForFlags">
        Change flags…
      </button>
    </template>
  </TaskDialog>
</template>

<style scoped>
.narrow {
  width: 90px;
}
</style>
