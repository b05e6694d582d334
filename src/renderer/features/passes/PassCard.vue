<script setup lang="ts">
import { ChevronDown, ChevronRight, Eye, Play, SlidersHorizontal } from '@lucide/vue';
import { computed, nextTick, useTemplateRef, watchEffect } from 'vue';
import type { PassDescription, StepRequest } from '../../../shared/pass-description.ts';
import { formatStepSettings } from '../../../shared/step-title.ts';
import { useActivity } from '../../state/activity.ts';
import { useViewState } from '../../state/view-state.ts';
import IconButton from '../../ui/IconButton.vue';
import OptionField from './OptionField.vue';
import { usePasses } from './passes.ts';

const props = defineProps<{
  pass: Omit<PassDescription, 'format'>;
  /** The passes to run if the card represents a pipeline. */
  pipeline?: readonly string[];
  /** The function or blocks to run on, or null if nothing is selected. */
  target: Pick<StepRequest, 'function' | 'blocks'> | null;
}>();

const activity = useActivity();
const passes = usePasses();
const form = useTemplateRef('form');
const showOptions = useViewState(`passes.${props.pass.name}.showOptions`, false);
const showMembers = useViewState(`passes.${props.pass.name}.showMembers`, false);
const options = computed(() => Object.entries(props.pass.options));
const changedOptions = computed(() => formatStepSettings({ settings: passes.getPassSettings([props.pass.name]) }));
const supportsTarget = computed(() => !props.target?.blocks || props.pass.supportsBlockSelection);
const disabled = computed(() => activity.busy || !props.target || !supportsTarget.value);

function runAction(action: 'previewStep' | 'applyStep', passNames = props.pipeline ?? [props.pass.name]): void {
  if (disabled.value || form.value?.reportValidity() === false) return;
  const request = { passes: [...passNames], ...props.target };
  void passes[action](request);
}

watchEffect(async () => {
  const [pass, name] = passes.optionToFocus?.split('.') ?? [];
  if (pass !== props.pass.name) return;
  passes.optionToFocus = null;
  showOptions.value = true;
  await nextTick();
  form.value?.querySelector<HTMLElement>(`[name='${name}']`)?.focus();
});
</script>

<template>
  <section class="card" :aria-label="pass.name">
    <div class="line">
      <h3 class="grow clip">{{ pass.name }}</h3>
      <span class="actions"
        ><button class="button quiet" :disabled="disabled" @click="runAction('previewStep')"><Eye />Preview</button>
        <button class="button quiet" :disabled="disabled" data-single-click @click="runAction('applyStep')">
          <Play />Run
        </button>
        <IconButton
          :icon="SlidersHorizontal"
          :class="{ invisible: options.length === 0 }"
          :label="`Options of ${pass.name}`"
          :disabled="options.length === 0"
          :aria-pressed="showOptions"
          @click="showOptions = !showOptions"
      /></span>
    </div>
    <p class="muted">{{ supportsTarget ? pass.summary : 'Runs only on a whole function or the module.' }}</p>
    <button
      v-if="pass.members.length > 0"
      class="disclosure"
      :aria-expanded="showMembers"
      @click="showMembers = !showMembers"
    >
      <component :is="showMembers ? ChevronDown : ChevronRight" />{{ pass.members.length }}
      {{ pass.members.length === 1 ? 'pass' : 'passes' }}
    </button>
    <ul v-if="showMembers" class="members">
      <li v-for="{ name, summary } in pass.members" :key="name">
        <div class="line">
          <span class="grow clip">{{ name }}</span>
          <IconButton
            :icon="Eye"
            :label="`Preview ${name}`"
            :disabled="disabled"
            @click="runAction('previewStep', [name])"
          />
          <IconButton
            :icon="Play"
            :label="`Run ${name}`"
            :disabled="disabled"
            data-single-click
            @click="runAction('applyStep', [name])"
          />
        </div>
        <p class="muted">{{ summary }}</p>
      </li>
    </ul>
    <p v-if="changedOptions.length > 0">
      <span class="mono settings">{{ changedOptions.join(' ') }}</span>
      <button class="link" @click="passes.resetSettings(pass.name)">Reset</button>
    </p>
    <form v-if="showOptions" ref="form" @submit.prevent>
      <OptionField
        v-for="[name, option] in options"
        :key="name"
        :model-value="passes.settings[`${pass.name}.${name}`]"
        :name="name"
        :option="option"
        @update:model-value="passes.setOption(`${pass.name}.${name}`, $event)"
        @slide="runAction('previewStep')"
      />
    </form>
  </section>
</template>

<style scoped>
.card {
  display: flex;
  flex-direction: column;
  padding: 5px 10px 8px;
  border-bottom: 1px solid var(--border);
}

/* A name that does not fit beside the buttons gets its own line. */
.card > .line {
  flex-wrap: wrap;
}

.actions {
  display: flex;
  margin-left: auto;
}

h3.grow {
  flex: 1 1 auto;
}

.line {
  display: flex;
  align-items: center;
  margin-right: -5px;
}

p,
.button {
  font-size: var(--text-small);
}

/* Ordered last, so that its appearance does not move a slider during a drag. */
p:not(.muted) {
  order: 1;
  margin-top: 6px;
}

/* Reserves its space, so that the buttons of all cards are aligned. */
.invisible {
  visibility: hidden;
}

.disclosure {
  display: flex;
  align-items: center;
  align-self: start;
  gap: 2px;
  margin: 4px 0 0 -3px;
  font-size: var(--text-small);
  color: var(--accent);
}

.members {
  margin: 2px 0 0 3px;
  padding: 0 0 0 10px;
  border-left: 1px solid var(--border);
  list-style: none;
}

.settings {
  margin-right: 8px;
  overflow-wrap: anywhere;
}

.button:not([aria-pressed]) .lucide {
  width: 12px;
  color: var(--accent);
}
</style>
