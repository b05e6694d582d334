<script setup lang="ts">
import { useLocalStorage } from '@vueuse/core';
import { computed, ref } from 'vue';
import type { Task } from '../../api/tasks.ts';
import TaskDialog from '../tasks/TaskDialog.vue';
import ArgumentsField from '../../ui/ArgumentsField.vue';
import { useImporter } from './importer.ts';

const props = defineProps<{ file: string }>();

const importer = useImporter();
const isRust = computed(() => props.file.endsWith('.rs'));
const path = importer.pending?.request.paths.find((requestPath) => requestPath.endsWith(props.file)) ?? props.file;
/** Keyed by path, because different flags would create a separate build of the file. */
const flagsByPath = useLocalStorage<Record<string, string>>('compiler-flags', {});
const flags = ref(flagsByPath.value[path] ?? '');

function compileFile(task: Task): Promise<void> {
  flagsByPath.value[path] = flags.value;
  return importer.respondToPrompt({ compilerFlags: flags.value }, task);
}
</script>

<template>
  <TaskDialog :title="`Compile ${file}`" action="Compile" :runTask="compileFile">
    <p class="muted">
      {{ isRust ? 'rustc' : 'clang' }} compiles the file to LLVM IR in the file's directory. A profile matches only if
      these flags are the same as in the profiled build.
    </p>
    <ArgumentsField
      v-model="flags"
      label="Compiler flags"
      :example="isRust ? '--edition=2024 -Copt-level=3' : '-Iinclude -DNDEBUG -g'"
      hint="Optional. The optimization level is 2 unless you specify one or a profile matches a different level."
    />
  </TaskDialog>
</template>
