<script setup lang="ts">
import { computed } from 'vue';
import { useQuery } from '../../api/use-query.ts';
import { useRegion } from '../regions/region.ts';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { useViewState } from '../../state/view-state.ts';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import PassCard from './PassCard.vue';
import { usePasses } from './passes.ts';

const BASE_SCOPES = { function: 'Function', module: 'Module' };

const modules = useModules();
const passes = usePasses();
const region = useRegion();
const selection = useSelection();
const pipelines = useQuery('listPipelines', () => ({}));
const pipeline = computed(() => (modules.current && pipelines.data?.[modules.current.format]) ?? []);
/** Pipeline passes come first, in pipeline order. */
const sortedPasses = computed(() => {
  const getPipelineIndex = (name: string): number => [...pipeline.value, name].indexOf(name);
  return passes.available.toSorted((a, b) => getPipelineIndex(a.name) - getPipelineIndex(b.name));
});
const supportsRegion = computed(() => passes.available.some((pass) => pass.supportsBlockSelection));
const scopes = computed((): Record<string, string> =>
  supportsRegion.value ? { region: 'Region', ...BASE_SCOPES } : BASE_SCOPES,
);
const savedScope = useViewState('passes.scope', 'function');
const scope = computed({
  get: () => (savedScope.value in scopes.value ? savedScope.value : 'function'),
  set: (value) => (savedScope.value = value),
});
const target = computed(() => {
  if (scope.value === 'module') return {};
  if (scope.value === 'region')
    return region.current && { function: region.current.name, blocks: region.current.blocks };
  return selection.functionName === null ? null : { function: selection.functionName };
});
</script>

<template>
  <div class="stack">
    <div class="bar">
      <span class="muted">On</span>
      <SegmentedControl v-model="scope" label="Run on" :choices="scopes" />
    </div>
    <div class="grow scroll">
      <p v-if="scope === 'region' && !target" class="muted">
        Click a loop or region border in the graph, or Shift-click blocks.
      </p>
      <PassCard
        v-if="pipeline.length > 1"
        :pass="{
          name: 'Pipeline',
          summary: `The default pipeline, as one step: ${pipeline.join(', ')}`,
          supportsBlockSelection: false,
          members: [],
          options: {},
        }"
        :pipeline="pipeline"
        :target="target"
      />
      <PassCard v-for="pass in sortedPasses" :key="pass.name" :pass="pass" :target="target" />
    </div>
  </div>
</template>

<style scoped>
p {
  padding: 6px 10px;
}
</style>
