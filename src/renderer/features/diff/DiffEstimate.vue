<script setup lang="ts">
import { computed } from 'vue';
import type { Comparison } from '../../../shared/api/diffs.ts';
import { formatCountChange, getSavedInstructions } from '../../../shared/cost-estimate.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import { usePrograms } from '../programs/programs.ts';

const props = defineProps<{ comparison: Comparison }>();

const modules = useModules();
const programs = usePrograms();
const estimate = useQuery('estimateDiff', () => props.comparison);
const savedInstructions = computed(() => (estimate.data ? getSavedInstructions(estimate.data) : 0));
/** A preview has no step to build, and only a project's build can link its modules. */
const canVerify = computed(
  () => !props.comparison.after.request && modules.hasCapability('canBuild') && !modules.current?.projectId,
);
</script>

<template>
  <section v-if="estimate.data" class="bar wrapping estimate" aria-label="Estimate">
    <span class="muted" title="For this function on the profiled run, without what LLVM would do by itself">
      Estimated in machine code
    </span>
    <span>
      <strong :class="{ good: savedInstructions > 0, bad: savedInstructions < 0 }">
        {{ formatCountChange(-savedInstructions) }}
      </strong>
      executed instructions
      <span class="muted">
        ({{ formatCountChange(-estimate.data.removedInstructions) }} removed,
        {{ formatCountChange(estimate.data.addedInstructions) }} added)
      </span>
    </span>
    <span v-if="estimate.data.savedMispredictions">
      {{ formatCountChange(-estimate.data.savedMispredictions) }} mispredictions
    </span>
    <span v-if="estimate.data.savedStallCycles"
      >{{ formatCountChange(-estimate.data.savedStallCycles) }} stall cycles</span
    >
    <span>{{ formatCountChange(estimate.data.codeGrowth) }} instructions of code</span>
    <span class="grow" />
    <button
      v-if="canVerify"
      class="link"
      title="Build both steps and count the instructions that they execute"
      :disabled="!programs.canRun()"
      @click="programs.openMeasureDialog(comparison.before.step, comparison.after.step, 'instructions')"
    >
      Verify…
    </button>
  </section>
</template>

<style scoped>
.estimate {
  column-gap: 14px;
  font-size: var(--text-small);
}

.good {
  color: var(--good);
}

.bad {
  color: var(--danger);
}
</style>
