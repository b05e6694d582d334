<script setup lang="ts">
import { ref } from 'vue';
import { callApi } from '../../api/client.ts';
import TaskDialog from '../tasks/TaskDialog.vue';
import PathField from '../../ui/PathField.vue';
import { useImporter } from './importer.ts';

const importer = useImporter();
const binary = ref('');

async function chooseBinary(): Promise<void> {
  const [path] = await callApi('chooseFilesToOpen', { title: 'Select the executable that perf recorded' });
  binary.value = path ?? binary.value;
}
</script>

<template>
  <TaskDialog
    title="Read perf.data"
    action="Convert"
    :disabled="!binary"
    :runTask="(task) => importer.respondToPrompt({ binary }, task)"
  >
    <p class="muted">
      llvm-profgen converts the samples to a profile. It reads the recorded executable but does not run it. Record as
      follows, on a processor with branch records:
    </p>
    <pre
      class="terminal"
      v-text="'clang -O2 -gline-tables-only -fdebug-info-for-profiling app.c -o app\nperf record -b ./app'"
    />
    <PathField label="Program" :path="binary" fallback="None selected" @choose="chooseBinary" @clear="binary = ''" />
  </TaskDialog>
</template>
