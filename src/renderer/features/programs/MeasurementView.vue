<script setup lang="ts">
import { computed } from 'vue';
import type { StoredMeasurement } from '../../../shared/api/programs.ts';
import { describeVerification } from '../../../shared/cost-estimate.ts';
import { formatMachine } from '../../../shared/machine.ts';
import { describeCoverage, type MeasuredProgram } from '../../../shared/measurement.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import { formatFullCount } from '../../ui/format.ts';
import { formatChange, formatInterval, formatSizeChange, METRIC_LABELS, RESULT_STYLES } from './measurement-text.ts';

const props = defineProps<{ measurement: StoredMeasurement }>();

const modules = useModules();
const estimate = useQuery('estimateDiff', () => ({
  before: { step: props.measurement.baseline },
  after: { step: props.measurement.step },
}));
const verification = computed(() => estimate.data && describeVerification(estimate.data, props.measurement));
const formatMedian = ({ instructionCount, medianSeconds }: MeasuredProgram): string =>
  instructionCount === undefined ? `${(medianSeconds * 1000).toFixed(1)} ms` : formatFullCount(instructionCount);
const formatCodeSize = ({ codeBytes }: MeasuredProgram): string =>
  codeBytes === null ? 'unknown' : `${formatFullCount(codeBytes)} bytes`;
</script>

<template>
  <section aria-label="Result">
    <h3 :style="{ color: RESULT_STYLES[measurement.result].color }">{{ RESULT_STYLES[measurement.result].title }}</h3>
    <p>
      The {{ measurement.confidence * 100 }}% confidence interval is {{ formatInterval(measurement) }}, after
      {{ measurement.roundCount }} rounds.
    </p>
    <table class="data-table">
      <thead>
        <tr>
          <td />
          <th class="numeric step">{{ modules.formatStepName(measurement.baseline) }}</th>
          <th class="numeric step">{{ modules.formatStepName(measurement.step) }}</th>
          <th class="numeric">Change</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <td>{{ METRIC_LABELS[measurement.metric] }}, median</td>
          <td class="numeric">{{ formatMedian(measurement.before) }}</td>
          <td class="numeric">{{ formatMedian(measurement.after) }}</td>
          <td class="numeric">{{ formatChange(measurement.ratio) }}</td>
        </tr>
        <tr>
          <td>Machine code</td>
          <td class="numeric">{{ formatCodeSize(measurement.before) }}</td>
          <td class="numeric">{{ formatCodeSize(measurement.after) }}</td>
          <td class="numeric">{{ formatSizeChange(measurement) }}</td>
        </tr>
      </tbody>
    </table>
    <p v-if="verification">{{ verification }}</p>
    <p class="muted">{{ describeCoverage(measurement) }}</p>
    <p v-if="measurement.machine" class="muted">Machine: {{ formatMachine(measurement.machine) }}</p>
    <CalloutBox v-if="measurement.exitStatus !== 0" tone="warning"
      >Both programs exited with status {{ measurement.exitStatus }}. Check the arguments.</CalloutBox
    >
  </section>
</template>

<style scoped>
section {
  display: grid;
  gap: 4px;
  padding: 10px 12px;
  border: 1px solid var(--border);
  border-radius: var(--radius);
}

h3 {
  font-size: 14px;
}

tbody tr:last-child td {
  border-bottom: 0;
}

.step::first-letter {
  text-transform: uppercase;
}
</style>
