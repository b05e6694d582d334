<script setup lang="ts">
import { CATEGORY_TITLES } from '../../../shared/build-options.ts';
import { formatChange } from '../../../shared/build-summary.ts';
import { describeTrialStatus } from '../../../shared/search-summary.ts';
import type { Trial } from '../../../shared/search.ts';

defineProps<{ trials: Trial[]; canAdopt?: boolean }>();
defineEmits<{ adopt: [trial: Trial] }>();
</script>

<template>
  <table class="data-table" aria-label="Trials">
    <thead>
      <tr>
        <th>Trial</th>
        <th>Kind</th>
        <th class="numeric">Time, estimated</th>
        <th class="numeric">Rounds</th>
        <th>Outcome</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="(trial, index) in trials" :key="index" :class="trial.status">
        <td>{{ trial.title }}</td>
        <td>{{ CATEGORY_TITLES[trial.category] }}</td>
        <td class="numeric">{{ trial.ratio === null ? '–' : formatChange(trial.ratio) }}</td>
        <td class="numeric">{{ trial.roundCount || '–' }}</td>
        <td>
          <span class="status">{{ describeTrialStatus(trial) }}</span>
          <button
            v-if="canAdopt && trial.category === 'passes' && trial.status !== 'rejected'"
            class="link"
            :aria-label="`Adopt ${trial.title} as steps`"
            @click="$emit('adopt', trial)"
          >
            Adopt as steps
          </button>
        </td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
.data-table {
  table-layout: auto;
}

.data-table td:is(:first-child, :last-child) {
  white-space: normal;
}

.data-table :is(th, td):last-child {
  padding-left: 16px;
}

.kept .status {
  color: var(--good);
  font-weight: 600;
}

.rejected .status {
  color: var(--warning);
}

:is(.dropped, .identical, .unfinished) .status {
  color: var(--text-muted);
}

.link {
  margin-left: 10px;
}
</style>
