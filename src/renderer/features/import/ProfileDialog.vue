<script setup lang="ts">
import { computed, ref } from 'vue';
import type { FunctionStats } from '../../../shared/api/functions.ts';
import { callApi } from '../../api/client.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import type { Task } from '../../api/tasks.ts';
import TaskDialog from '../tasks/TaskDialog.vue';
import { formatCountWithNoun, formatPercentage, formatShortCount } from '../../ui/format.ts';
import FormField from '../../ui/FormField.vue';
import WeightMeter from '../../ui/WeightMeter.vue';
import { useImporter } from './importer.ts';

const props = defineProps<{ functions: FunctionStats[] }>();

const MAX_DISPLAYED_FUNCTIONS = 200;

const modules = useModules();
const importer = useImporter();
const candidates = computed(() => modules.items.filter(({ capabilities }) => capabilities.canBuild));
const module = ref<number | null>(null);
const rows = computed(() => {
  const totalWeight = props.functions.reduce((sum, { weight }) => sum + (weight ?? 0), 0) || 1;
  return props.functions
    .slice(0, MAX_DISPLAYED_FUNCTIONS)
    .map((stats) => ({ ...stats, fraction: (stats.weight ?? 0) / totalWeight }));
});
const displayNames = useQuery('listShortNames', () => ({ names: rows.value.map(({ name }) => name) }));
/** An IR profile does not identify the entry counter without the profiled code. */
const hasEntryCounts = computed(() => props.functions.some(({ entryCount }) => entryCount));

async function attachProfile(task: Task): Promise<void> {
  if (module.value !== null) return importer.respondToPrompt({ module: module.value }, task);
  const paths = await callApi('chooseFilesToOpen', { title: 'Select the profiled code' });
  if (paths.length > 0) await importer.respondToPrompt({ paths }, task);
}
</script>

<template>
  <TaskDialog
    title="This profile requires the profiled code"
    :action="module === null ? 'Choose the code…' : 'Add profile'"
    :runTask="attachProfile"
  >
    <p class="muted">
      The profile has counts for {{ formatCountWithNoun(functions.length, 'function') }}. To see their graphs, choose or
      drop the source file, compile_commands.json, LLVM IR or bitcode that it was recorded from.
    </p>
    <div class="ranking scroll" tabindex="0" role="region" aria-label="Functions of the profile">
      <table class="data-table">
        <thead>
          <tr>
            <th>{{ rows.length < functions.length ? `The hottest ${rows.length} functions` : 'Function' }}</th>
            <th v-if="hasEntryCounts" class="numeric calls">Calls</th>
            <th class="numeric fraction">Fraction of counts</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="({ name, entryCount, fraction: share }, index) in rows" :key="index">
            <td class="clip" :title="name">{{ displayNames.data?.[index] ?? name }}</td>
            <td v-if="hasEntryCounts" class="numeric">{{ formatShortCount(entryCount) }}</td>
            <td>
              <span class="meter-cell numeric">{{ formatPercentage(share) }}<WeightMeter :fraction="share" /></span>
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <FormField v-if="candidates.length > 0" v-slot="{ id }" label="Code">
      <select :id v-model="module" class="field grow">
        <option :value="null">From a file</option>
        <option v-for="{ id: value, name } in candidates" :key="value" :value>{{ name }}</option>
      </select>
    </FormField>
  </TaskDialog>
</template>

<style scoped>
.ranking {
  max-height: 36vh;
}

th {
  position: sticky;
  top: 0;
  background: var(--surface);
}

.calls {
  width: 70px;
}

.fraction {
  width: 120px;
}

.meter-cell {
  display: flex;
  align-items: center;
  justify-content: end;
  gap: 8px;
}
</style>
