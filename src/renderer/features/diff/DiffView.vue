<script setup lang="ts">
import { useLocalStorage } from '@vueuse/core';
import { computed, ref } from 'vue';
import type { Comparison } from '../../../shared/api/diffs.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import AssemblyDiff from '../assembly/AssemblyDiff.vue';
import { useFolding } from '../graph/use-folding.ts';
import { findFocusNode } from '../graph/viewport.ts';
import { useViewState } from '../../state/view-state.ts';
import QueryResult from '../../ui/QueryResult.vue';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import SplitPanes from '../../ui/SplitPanes.vue';
import DiffEstimate from './DiffEstimate.vue';
import DiffStats from './DiffStats.vue';
import GraphDiff from './GraphDiff.vue';
import { SIDES, type Side } from './sides.ts';
import TextDiff from './TextDiff.vue';

const PANE_LAYOUTS = { both: 'Both', graph: 'Graph', text: 'Text' };
const ASSEMBLY_LAYOUT = { assembly: 'Assembly' };
const TEXT_SIDES = { overlay: SIDES.overlay, beside: SIDES.beside };

const props = defineProps<{ comparison: Comparison }>();
defineEmits<{ follow: [name: string] }>();

const modules = useModules();
const layoutChoices = computed((): Record<string, string> =>
  modules.hasCapability('canBuild') ? { ...PANE_LAYOUTS, ...ASSEMBLY_LAYOUT } : PANE_LAYOUTS,
);
const storedLayout = useLocalStorage('diff-arrangement', 'both');
const paneLayout = computed({
  get: () => (storedLayout.value in layoutChoices.value ? storedLayout.value : 'both'),
  set: (choice) => (storedLayout.value = choice),
});
const hasGraph = computed(() => paneLayout.value === 'both' || paneLayout.value === 'graph');
const viewName = props.comparison.after.snapshot === undefined ? 'diff' : 'snapshotDiff';
const side = useViewState<Side>(`${viewName}.side`, 'overlay');
const textSide = computed({
  get: () => (side.value === 'beside' ? 'beside' : 'overlay'),
  set: (value) => (side.value = value),
});
const block = ref<string>();
const panes = computed(() => (paneLayout.value === 'both' ? { graph: 52, text: 48 } : { [paneLayout.value]: 100 }));
const folding = useFolding(() => JSON.stringify(props.comparison), viewName);
const diff = useQuery('diffGraphs', () => ({ ...props.comparison, options: folding.options }));
/** Initial scroll target of graph and text. Unless `side` is `overlay`, prefers a block that both revisions have. */
const focusNode = computed(() => {
  const nodes = diff.data?.nodes ?? [];
  const changedNodes = side.value === 'overlay' ? [] : nodes.filter(({ status }) => status === 'changed');
  return findFocusNode(changedNodes.length > 0 ? changedNodes : nodes);
});
const callees = useQuery('listNewCallees', () => props.comparison);
</script>

<template>
  <div class="stack">
    <div class="bar">
      <slot />
      <span class="grow" />
      <SegmentedControl v-model="paneLayout" label="Show" :choices="layoutChoices" />
    </div>
    <div class="bar wrapping">
      <SegmentedControl v-if="!hasGraph" v-model="textSide" label="Revision" :choices="TEXT_SIDES" />
      <SegmentedControl v-else v-model="side" label="Revision" :choices="SIDES" />
      <button v-if="folding.hasManualChanges" class="link" @click="folding.reset">Reset folds</button>
      <nav v-if="callees.data?.length" class="grow callees" aria-label="New functions">
        <span class="muted">New callees</span>
        <button
          v-for="{ name, displayName: title } in callees.data"
          :key="name"
          class="link mono"
          @click="$emit('follow', name)"
        >
          {{ title }}
        </button>
      </nav>
      <DiffStats
        v-if="diff.data && paneLayout !== 'assembly'"
        :summary="diff.data.summary"
        :hasMovedCode="!!callees.data?.length"
      />
    </div>
    <DiffEstimate :comparison />
    <SplitPanes
      :key="`${paneLayout} ${textSide}`"
      :name="`diff-${textSide}`"
      :direction="side === 'beside' ? 'vertical' : 'horizontal'"
      :sizes="panes"
      class="grow"
    >
      <template #graph>
        <QueryResult :query="diff" class="stack">
          <GraphDiff
            v-if="diff.data && diff.request"
            v-model:block="block"
            :diff="diff.data"
            :comparison="diff.request"
            :side="side"
            :focusNode="focusNode"
            :folding="folding"
          />
        </QueryResult>
      </template>
      <template #text>
        <TextDiff
          :comparison="comparison"
          :unified="side !== 'beside'"
          :block="block ?? focusNode?.blocks[0]"
          :links="callees.data"
          @follow="$emit('follow', $event)"
        />
      </template>
      <template #assembly><AssemblyDiff :comparison="comparison" :unified="side !== 'beside'" /></template>
    </SplitPanes>
  </div>
</template>

<style scoped>
.wrapping {
  flex-wrap: wrap;
  justify-content: space-between;
  gap: 2px 8px;
  height: auto;
  padding-block: 4px;
}

.callees {
  display: flex;
  flex-basis: 160px;
  align-items: baseline;
  gap: 8px;
  overflow-x: auto;
  scrollbar-width: none;
}
</style>
