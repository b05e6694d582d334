<script setup lang="ts">
import type { StepRequest } from '../../../shared/pass-description.ts';
import { formatStepSettings, formatStepTitle } from '../../../shared/step-title.ts';

defineProps<{ requests: StepRequest[] }>();
</script>

<template>
  <ol>
    <li v-for="(request, index) in requests" :key="index">
      <span class="muted">{{ index + 1 }}.</span> {{ formatStepTitle({ request }) }}
      <span class="mono muted">{{ formatStepSettings(request).join(' ') }}</span>
    </li>
  </ol>
</template>
