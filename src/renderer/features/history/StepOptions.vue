<script setup lang="ts">
import { computed } from 'vue';
import { formatStepTitle } from '../../../shared/step-title.ts';
import { useModules } from '../../state/modules.ts';

const props = defineProps<{ excludedStep?: number }>();

const modules = useModules();
/** Each step appears once: under the current branch if that contains it. */
const groups = computed(() => {
  const listedIds = new Set([props.excludedStep]);
  return modules.branches
    .toSorted((a, b) => Number(b === modules.branch) - Number(a === modules.branch))
    .map(({ id, name, steps }) => {
      const prefix = id === modules.branch?.id ? '' : `${name}:`;
      const options = steps.flatMap((step, index) =>
        listedIds.has(step.id) ? [] : { id: step.id, text: `${prefix}${index} · ${formatStepTitle(step)}` },
      );
      for (const option of options) listedIds.add(option.id);
      return { name, options };
    })
    .filter(({ options }) => options.length > 0);
});
</script>

<template>
  <optgroup v-for="{ name, options } in groups" :key="name" :label="name">
    <option v-for="{ id, text } in options" :key="id" :value="id">{{ text }}</option>
  </optgroup>
</template>
