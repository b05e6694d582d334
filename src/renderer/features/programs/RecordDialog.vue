<script setup lang="ts">
import { ref, shallowRef } from 'vue';
import type { OpenSuccess } from '../../../shared/api/programs.ts';
import { callApi, invalidateQueries } from '../../api/client.ts';
import { useModules } from '../../state/modules.ts';
import { useViewState } from '../../state/view-state.ts';
import type { Task } from '../../api/tasks.ts';
import TaskDialog from '../tasks/TaskDialog.vue';
import CalloutBox from '../../ui/CalloutBox.vue';
import FormField from '../../ui/FormField.vue';
import RunConfigurationFields from './RunConfigurationFields.vue';
import { appendOutput } from './output-text.ts';
import ProgramOutput from './ProgramOutput.vue';
import type { RunConfigurationForm } from './programs.ts';

const props = defineProps<{ form: RunConfigurationForm }>();

const modules = useModules();
const runConfiguration = ref({ ...props.form.runConfiguration });
const name = ref('');
const note = ref('');
const probes = ref(false);
const samplesTime = useViewState('record.samplesTime', true);
/** Null before the first recording, and after a recording that failed without output. */
const output = ref<string | null>(null);
const recordResult = shallowRef<OpenSuccess | null>(null);

async function recordProfile(task: Task): Promise<void> {
  output.value = '';
  recordResult.value = null;
  const labels = { name: name.value.trim() || undefined, note: note.value };
  const onProgress: Task['onProgress'] = (progress) => {
    task.onProgress(progress);
    if (progress.output) output.value = appendOutput(output.value ?? '', progress.output);
  };
  try {
    recordResult.value = await callApi(
      'recordProfile',
      {
        module: props.form.module,
        runConfiguration: runConfiguration.value,
        probes: probes.value,
        samplesTime: samplesTime.value,
        ...labels,
      },
      { signal: task.signal, onProgress },
    );
    invalidateQueries();
  } catch (error) {
    output.value ||= null;
    throw error;
  }
}
</script>

<template>
  <TaskDialog
    title="Record a profile"
    :action="recordResult ? 'Record again' : 'Record'"
    :finished="!!recordResult"
    :runTask="recordProfile"
  >
    <p class="muted">
      Builds {{ modules.current?.name }} as imported, with instrumentation, and runs it. Stop ends a server and keeps
      its profile.
    </p>
    <RunConfigurationFields v-model="runConfiguration" :workingDirectory="form.workingDirectory" />
    <FormField v-slot="{ id }" label="Name">
      <input :id v-model="name" class="field grow" maxlength="200" placeholder="Recorded" />
    </FormField>
    <FormField v-slot="{ id }" label="Note"><input :id v-model="note" class="field grow" /></FormField>
    <FormField label="Time">
      <label class="check"
        ><input v-model="samplesTime" type="checkbox" />Run it again without instrumentation, to sample time with
        perf</label
      >
    </FormField>
    <FormField label="Probes">
      <label class="check"
        ><input v-model="probes" type="checkbox" />Run it again, to record values, strides and simulated misses</label
      >
    </FormField>
    <template #outcome>
      <ProgramOutput v-if="output !== null" :text="output" />
      <CalloutBox v-if="recordResult" :tone="recordResult.warnings.length > 0 ? 'warning' : 'good'">{{
        ['The profile is stored and is now active.', ...recordResult.warnings].join('\n')
      }}</CalloutBox>
    </template>
  </TaskDialog>
</template>
