<script setup lang="ts">
import { computed } from 'vue';
import type { PlannedCommand } from '../../../shared/toolchain.ts';
import TaskDialog from '../tasks/TaskDialog.vue';
import { formatCountWithNoun } from '../../ui/format.ts';
import { useImporter } from './importer.ts';

const props = defineProps<{ commands: PlannedCommand[] }>();

const importer = useImporter();

/** Escapes line breaks and bidirectional control characters, which could disguise a command. */
const escapeControlCharacters = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

const script = computed(() =>
  props.commands
    .flatMap(({ directory, command }, index) =>
      directory === props.commands[index - 1]?.directory ? [command] : [`# in ${directory}`, command],
    )
    .map(escapeControlCharacters)
    .join('\n'),
);
</script>

<template>
  <TaskDialog
    title="Run these commands?"
    :action="`Run ${formatCountWithNoun(commands.length, 'command')}`"
    :runTask="(task) => importer.respondToPrompt({ approvedCommands: commands }, task)"
    requiresConfirmation
  >
    <p class="muted">
      These commands come from an input file, and compiler flags can execute arbitrary code. Continue only if you trust
      the file. Hotbench adds flags to emit LLVM IR instead of object files.
    </p>
    <pre class="terminal" tabindex="0" role="region" aria-label="Commands">{{ script }}</pre>
  </TaskDialog>
</template>

<style scoped>
.terminal {
  max-height: 40vh;
}
</style>
