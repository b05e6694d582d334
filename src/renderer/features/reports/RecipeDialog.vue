<script setup lang="ts">
import type { StepRequest } from '../../../shared/pass-description.ts';
import RequestList from '../history/RequestList.vue';
import { formatCountWithNoun } from '../../ui/format.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import { useReports } from './reports.ts';

defineProps<{ steps: StepRequest[] }>();

const reports = useReports();
</script>

<template>
  <ModalDialog title="Apply recipe" @close="reports.recipe = null">
    <p class="muted">These steps are applied after the current step and can be undone.</p>
    <RequestList :requests="steps" />
    <template #actions>
      <button type="button" class="button primary" :disabled="steps.length === 0" @click="reports.applyRecipe">
        Apply {{ formatCountWithNoun(steps.length, 'step') }}
      </button>
    </template>
  </ModalDialog>
</template>
