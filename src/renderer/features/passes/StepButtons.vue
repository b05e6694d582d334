<script setup lang="ts">
import type { StepRequest } from '../../../shared/pass-description.ts';
import { useActivity } from '../../state/activity.ts';
import { usePasses } from './passes.ts';

defineProps<{ label: string; request: StepRequest; disabled?: boolean }>();

const activity = useActivity();
const passes = usePasses();
</script>

<template>
  <button class="button" :disabled="disabled || activity.busy" @click="passes.previewStep(request)">Preview</button>
  <button
    class="button primary"
    :disabled="disabled || activity.busy"
    data-single-click
    @click="passes.applyStep(request)"
  >
    {{ label }}
  </button>
</template>
