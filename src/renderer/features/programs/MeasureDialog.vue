<script setup lang="ts">
import { reactive, ref, shallowRef } from 'vue';
import type { StoredMeasurement } from '../../../shared/api/programs.ts';
import { DEFAULT_MEASURE_SECONDS, METRICS, type Metric } from '../../../shared/measurement.ts';
import { callApi } from '../../api/client.ts';
import StepOptions from '../history/StepOptions.vue';
import { useModules } from '../../state/modules.ts';
import type { Task } from '../../api/tasks.ts';
import TaskDialog from '../tasks/TaskDialog.vue';
import FormField from '../../ui/FormField.vue';
import ArgumentsField from '../../ui/ArgumentsField.vue';
import RunConfigurationFields from './RunConfigurationFields.vue';
import MeasurementView from './MeasurementView.vue';
import { METRIC_LABELS } from './measurement-text.ts';
import { usePrograms, type RunConfigurationForm } from './programs.ts';

const props = defineProps<{ form: RunConfigurationForm; baseline: number; step: number; metric: Metric }>();

const modules = useModules();
const programs = usePrograms();
const runConfiguration = ref({ ...props.form.runConfiguration });
const options = reactive({
  baseline: props.baseline,
  metric: props.metric,
  maxSeconds: DEFAULT_MEASURE_SECONDS,
  ignoreOutput: false,
});
const result = shallowRef<StoredMeasurement | null>(null);

async function runMeasurement(task: Task): Promise<void> {
  result.value = null;
  result.value = await callApi(
    'measureStep',
    {
      ...options,
      step: props.step,
      runConfiguration: runConfiguration.value,
    },
    task,
  );
  programs.measurements.retry();
}
</script>

<template>
  <TaskDialog
    :title="`Measure ${modules.formatStepName(step)}`"
    :action="result ? 'Measure again' : 'Measure'"
    :finished="!!result"
    :runTask="runMeasurement"
  >
    <p v-if="!result" class="muted">
      Builds the baseline and optimized programs, checks that their output and exit status are equal, and times them in
      alternation, in several code layouts. Keep the machine idle during the measurement.
    </p>
    <FormField v-slot="{ id }" label="Baseline">
      <select :id v-model="options.baseline" class="field grow">
        <StepOptions :excludedStep="step" />
      </select>
    </FormField>
    <RunConfigurationFields v-model="runConfiguration" :workingDirectory="form.workingDirectory" />
    <ArgumentsField
      v-model="runConfiguration.buildFlags"
      label="Build flags"
      example="-O3 -march=native, for both builds"
    />
    <FormField v-slot="{ id }" label="Metric">
      <select :id v-model="options.metric" class="field grow">
        <option v-for="name in METRICS" :key="name" :value="name">{{ METRIC_LABELS[name] }}</option>
      </select>
    </FormField>
    <FormField v-slot="{ id }" label="Time limit">
      <input
        :id
        v-model="options.maxSeconds"
        :disabled="options.metric !== 'time'"
        class="field seconds"
        type="number"
        min="1"
        required
      />
      <span class="muted grow">seconds</span>
      <label class="check"><input v-model="options.ignoreOutput" type="checkbox" />Ignore the output</label>
    </FormField>
    <template #outcome><MeasurementView v-if="result" :measurement="result" /></template>
  </TaskDialog>
</template>

<style scoped>
.seconds {
  width: 70px;
}
</style>
