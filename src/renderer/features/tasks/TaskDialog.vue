<script setup lang="ts">
import { computed, nextTick, onMounted, shallowRef, useId, useTemplateRef } from 'vue';
import type { Failure } from '../../../shared/api/call.ts';
import type { Task } from '../../api/tasks.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import { useActivity } from '../../state/activity.ts';

/** A form that starts a long-running task. It stays open to show progress, and after a failure to allow a retry. */
const props = defineProps<{
  title: string;
  /** Label of the button that starts `runTask`. */
  action: string;
  runTask(task: Task): Promise<unknown>;
  /** True if a result is displayed, in which case the submit button is not the primary action. */
  finished?: boolean;
  /** True if the task requires explicit confirmation, in which case Enter does not start it. */
  requiresConfirmation?: boolean;
  /** If true, the close button has the initial focus, as it does with `requiresConfirmation`. */
  focusCloseButton?: boolean;
  startsImmediately?: boolean;
  disabled?: boolean;
}>();

const activity = useActivity();
const formId = useId();
const outcome = useTemplateRef('outcome');
const runningTask = shallowRef<Task | null>(null);
const running = computed(() => runningTask.value !== null);
const failure = shallowRef<Failure | null>(null);
/** Lines after the first are output from a tool or from the user's program. */
const errorLines = computed(() => failure.value?.message.split('\n') ?? []);

async function startTask(): Promise<void> {
  failure.value = null;
  await activity.runTask('Starting', (task) => props.runTask((runningTask.value = task)), {
    lock: null,
    onFailure: (reason) => (failure.value = reason),
  });
  runningTask.value = null;
  await nextTick();
  outcome.value?.scrollIntoView({ block: 'nearest' });
}

onMounted(() => props.startsImmediately && startTask());
</script>

<template>
  <ModalDialog
    :title
    wide
    :running
    :close-label="finished ? 'Close' : 'Cancel'"
    :focusCloseButton="requiresConfirmation || focusCloseButton"
    @stop="runningTask?.cancel()"
  >
    <form :id="formId" @submit.prevent="startTask">
      <fieldset :disabled="running"><slot /></fieldset>
    </form>
    <div ref="outcome" class="outcome">
      <slot name="outcome" />
      <CalloutBox v-if="failure" :tone="failure.kind === 'cancelled' ? 'warning' : 'danger'"
        >{{ errorLines[0] }}<samp v-if="errorLines.length > 1">{{ errorLines.slice(1).join('\n') }}</samp></CalloutBox
      >
    </div>
    <template #status>
      <template v-if="runningTask">{{ runningTask.progress?.label }}…</template>
    </template>
    <template #actions>
      <slot v-if="!running" name="actions" />
      <button
        :form="formId"
        :class="['button', { primary: !finished && !requiresConfirmation }]"
        :disabled="running || disabled"
      >
        {{ action }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
fieldset,
.outcome {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  min-width: 0;
  margin: 0;
  padding: 0;
  border: 0;
}

samp {
  display: block;
  margin-top: 6px;
  font: var(--text-small) / 1.45 var(--font-mono);
}

.outcome:empty {
  display: none;
}
</style>
