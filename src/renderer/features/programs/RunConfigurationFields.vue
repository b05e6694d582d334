<script setup lang="ts">
import type { RunConfiguration } from '../../../shared/api/programs.ts';
import { callApi } from '../../api/client.ts';
import PathField from '../../ui/PathField.vue';
import ArgumentsField from '../../ui/ArgumentsField.vue';

defineProps<{ workingDirectory: string }>();
const runConfiguration = defineModel<RunConfiguration>({ required: true });

async function choosePath(kind: 'input' | 'directory'): Promise<void> {
  runConfiguration.value[kind] = (await callApi('chooseProgramPath', { kind })) ?? runConfiguration.value[kind];
}
</script>

<template>
  <ArgumentsField v-model="runConfiguration.args" label="Arguments" example="--level 3 'a file.txt'" />
  <PathField
    label="Standard input"
    :path="runConfiguration.input"
    fallback="None"
    @choose="choosePath('input')"
    @clear="runConfiguration.input = ''"
  />
  <PathField
    label="Directory"
    :path="runConfiguration.directory"
    :fallback="workingDirectory"
    @choose="choosePath('directory')"
    @clear="runConfiguration.directory = ''"
  />
  <ArgumentsField v-model="runConfiguration.environment" label="Environment" example="THREADS=1 LANG=C" />
  <ArgumentsField v-model="runConfiguration.linkFlags" label="Link flags" example="util.o -lz" />
</template>
