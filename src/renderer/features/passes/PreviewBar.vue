<script setup lang="ts">
import { Eye, Timer } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { StepRequest } from '../../../shared/pass-description.ts';
import { formatStepTitle } from '../../../shared/step-title.ts';
import { useSelection } from '../../state/selection.ts';
import { formatCommandTooltip, isEnabled, runCommand } from '../../state/commands.ts';
import { formatCountWithNoun } from '../../ui/format.ts';
import { formatMilliseconds } from './format-time.ts';
import PassTimings from './PassTimings.vue';
import { usePasses } from './passes.ts';

const passes = usePasses();
const selection = useSelection();
const showTimings = ref(false);
const totalMilliseconds = computed(() =>
  passes.outcome.data?.timings.reduce((sum, timing) => sum + timing.milliseconds, 0),
);
const formatRequestTitle = (request: StepRequest): string =>
  formatStepTitle({ request, functionDisplayName: request.function && selection.getDisplayName(request.function) });
const formatFunctionCount = (functionCount: number): string =>
  functionCount === 0 ? 'Nothing' : formatCountWithNoun(functionCount, 'function');
</script>

<template>
  <section v-if="passes.previewed" class="preview" aria-label="Preview" :aria-busy="passes.outcome.loading">
    <div class="bar">
      <Eye />
      <strong class="clip">Preview of {{ formatRequestTitle(passes.previewed.request) }}</strong>
      <span v-if="passes.outcome.loading" class="grow muted"
        >Running…
        {{ passes.outcome.progress?.fraction ? `${Math.floor(passes.outcome.progress.fraction * 100)}%` : '' }}</span
      >
      <span v-else-if="passes.outcome.data" class="grow muted clip">
        {{ formatFunctionCount(passes.outcome.data.changedFunctionCount) }} would change ·
        {{ passes.outcome.data.appliedCount }} applied, {{ passes.outcome.data.missedCount }} missed
      </span>
      <span v-else class="grow" />
      <button
        class="button quiet"
        title="Time of each pass"
        :aria-pressed="showTimings"
        @click="showTimings = !showTimings"
      >
        <Timer />{{ totalMilliseconds === undefined ? 'Timings' : formatMilliseconds(totalMilliseconds) }}
      </button>
      <button class="button" :title="formatCommandTooltip('discardPreview')" @click="passes.discardPreview">
        Discard
      </button>
      <button
        class="button primary"
        :title="formatCommandTooltip('applyPreview')"
        :disabled="!isEnabled('applyPreview')"
        @click="runCommand('applyPreview')"
      >
        Apply
      </button>
    </div>
    <PassTimings v-if="showTimings" />
    <p v-if="passes.outcome.data?.warnings.length" class="warning selectable">{{ passes.outcome.data.warnings[0] }}</p>
  </section>
</template>

<style scoped>
.preview {
  background: var(--surface-selected);
}

.warning {
  padding: 4px 10px;
  color: var(--warning);
}
</style>
