<script setup lang="ts">
import { computed, ref } from 'vue';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import AssemblyDiff from './AssemblyDiff.vue';

const props = defineProps<{ isAvailable: boolean }>();

const modules = useModules();
const selection = useSelection();
const otherBuilds = computed(() =>
  modules.items.filter(
    ({ id, name, capabilities }) =>
      props.isAvailable && id !== modules.currentId && name === modules.current?.name && capabilities.canBuild,
  ),
);
const baselineId = ref<number | null>(null);
const comparison = computed(() => {
  const [baseline, current] = [otherBuilds.value.find(({ id }) => id === baselineId.value), selection.functionRef];
  return baseline && current && { before: { step: baseline.head }, after: { step: current.step }, name: current.name };
});

function selectBaseline({ target }: Event): void {
  baselineId.value = Number((target as HTMLSelectElement).value) || null;
}
</script>

<!-- Shows its slot, unless the user compares the selected function with another build of the module. -->
<template>
  <div v-if="otherBuilds.length > 0" class="bar">
    <label class="check">
      Compare with
      <select class="field" :value="comparison ? baselineId : ''" @change="selectBaseline">
        <option value="">Another step</option>
        <option v-for="build in otherBuilds" :key="build.id" :value="build.id">
          The assembly of {{ build.displayName }}
        </option>
      </select>
    </label>
  </div>
  <AssemblyDiff v-if="comparison" :comparison="comparison" :unified="false" />
  <slot v-else />
</template>
