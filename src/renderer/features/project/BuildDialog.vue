<script setup lang="ts">
import { computed, reactive, ref, shallowRef } from 'vue';
import type { BuildResult } from '../../../shared/project.ts';
import type { Task } from '../../api/tasks.ts';
import { getBaseName } from '../../ui/format.ts';
import FormField from '../../ui/FormField.vue';
import ProgramOutput from '../programs/ProgramOutput.vue';
import TaskDialog from '../tasks/TaskDialog.vue';
import BuildResultView from './BuildResultView.vue';
import { useProjects, type BuildForm } from './projects.ts';
import TrialTable from './TrialTable.vue';

const props = defineProps<{ form: BuildForm }>();

const COMMAND_FIELDS: { key: keyof typeof commands; label: string; placeholder: string; isRequired?: boolean }[] = [
  { key: 'build', label: 'Build', placeholder: 'Builds the project, such as: make -j8', isRequired: true },
  { key: 'train', label: 'Train', placeholder: 'Runs a typical workload, such as: ./app input.txt' },
  {
    key: 'profile',
    label: 'Profile',
    placeholder: 'In place of training: perf.data or other samples, one file a line',
  },
  { key: 'check', label: 'Check', placeholder: 'Optional: tests the optimized binaries' },
  { key: 'bench', label: 'Benchmark', placeholder: 'Optional: the workload to time, if it is not the training' },
];
const ORIGIN_SENTENCES = {
  configuration: 'It has a hotbench.toml.',
  workspace: 'These settings are from its last build in this workspace.',
};

const projects = useProjects();
const commands = reactive({ ...props.form.commands, profile: props.form.commands.profile?.join('\n') ?? '' });
const profilePaths = computed(() => commands.profile.split('\n').flatMap((line) => line.trim() || []));
const budgetSeconds = ref(props.form.budgetSeconds);
const permissions = ref([...props.form.permissions]);
const shouldSearch = ref(props.form.shouldSearch ?? true);
const hasStarted = ref(false);
const runningTask = shallowRef<Task | null>(null);
/** Shown here only if the project has no module, and so no Project tab. */
const result = shallowRef<BuildResult | null>(null);
const isRebuild = props.form.projectId !== undefined;
const description = computed(() => {
  const { buildSystem, origin } = props.form;
  const sentences = [buildSystem && `This project uses ${buildSystem}.`, origin && ORIGIN_SENTENCES[origin]];
  return sentences.filter(Boolean).join(' ') || 'No build system was recognized, so enter the build command.';
});

async function runBuild(task: Task): Promise<void> {
  const { build, train, binary, check, bench } = commands;
  const input = {
    project: props.form.projectId ?? props.form.directory,
    commands: {
      build,
      train: train?.trim() || undefined,
      profile: profilePaths.value.length > 0 ? profilePaths.value : undefined,
      binary,
      check: check?.trim() || undefined,
      bench: bench?.trim() || undefined,
    },
    budgetSeconds: budgetSeconds.value,
    permissions: [...permissions.value],
    shouldSearch: shouldSearch.value,
  };
  hasStarted.value = true;
  result.value = null;
  runningTask.value = task;
  result.value = (await projects.runBuild(input, task).finally(() => (runningTask.value = null))).result;
}
</script>

<template>
  <TaskDialog
    :title="`${isRebuild ? 'Rebuild' : 'Build'} ${getBaseName(form.directory)}`"
    :action="budgetSeconds > 0 ? 'Build and measure' : 'Build'"
    :finished="!!result"
    :disabled="!commands.build.trim() || (!commands.train?.trim() && profilePaths.length === 0)"
    :startsImmediately="form.startsImmediately"
    :runTask="runBuild"
    focusCloseButton
  >
    <p class="muted">
      {{ description }} Commands run in a shell with your permissions, so read them first. The optimized binaries
      replace the build's own.
    </p>
    <FormField label="Directory"
      ><span class="mono">{{ form.directory }}</span></FormField
    >
    <FormField v-for="field in COMMAND_FIELDS" :key="field.key" v-slot="{ id }" :label="field.label">
      <!-- A text area grows, so that no part of a command is hidden. -->
      <textarea
        :id
        v-model="commands[field.key]"
        class="field grow command"
        spellcheck="false"
        :placeholder="field.placeholder"
        :required="field.isRequired"
      />
    </FormField>
    <FormField v-slot="{ id }" label="Budget">
      <input :id v-model="budgetSeconds" class="field seconds" type="number" min="0" step="any" required />
      <span class="muted grow">seconds. 0 skips the timing.</span>
      <label class="check"><input v-model="shouldSearch" type="checkbox" />Search for a faster build</label>
    </FormField>
    <FormField label="Allow">
      <label class="check"
        ><input v-model="permissions" type="checkbox" value="heap" />Another allocator and huge pages</label
      >
      <label class="check"><input v-model="permissions" type="checkbox" value="cpu" />A newer instruction set</label>
    </FormField>
    <template #outcome>
      <BuildResultView v-if="result" :result />
      <TrialTable v-else-if="runningTask && projects.trials.length > 0" :trials="projects.trials" />
      <ProgramOutput v-else-if="hasStarted" :text="projects.log" />
      <template v-if="runningTask">
        <progress v-if="runningTask.progress?.fraction == null" aria-label="Progress" />
        <progress v-else aria-label="Progress" :value="runningTask.progress.fraction" />
      </template>
    </template>
  </TaskDialog>
</template>

<style scoped>
.command {
  height: auto;
  padding-block: 3px;
  color: inherit;
  font: var(--text-small) / 1.45 var(--font-mono);
  field-sizing: content;
  resize: none;
}

.command::placeholder {
  font-family: var(--font);
}

.check + .check {
  margin-left: 12px;
}

.seconds {
  width: 70px;
}

progress {
  width: 100%;
  accent-color: var(--accent);
}
</style>
