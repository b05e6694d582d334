<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';
import type { ColorMetric } from '../../../shared/graph.ts';
import { useQuery } from '../../api/use-query.ts';
import TextPanel from '../code/TextPanel.vue';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { useCommand } from '../../state/commands.ts';
import { useLayout } from '../../state/layout.ts';
import { useTime } from '../../state/time.ts';
import { useViewState } from '../../state/view-state.ts';
import SourcePanel from '../source/SourcePanel.vue';
import EmptyState from '../../ui/EmptyState.vue';
import QueryResult from '../../ui/QueryResult.vue';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import SplitPanes from '../../ui/SplitPanes.vue';
import ColorSelect from './ColorSelect.vue';
import GraphCanvas from './GraphCanvas.vue';
import HotnessLegend from './HotnessLegend.vue';
import SaveGraph from './SaveGraph.vue';
import ShapeLegend from './ShapeLegend.vue';
import { useFolding } from './use-folding.ts';
import { useGraphSelection } from './use-graph-selection.ts';

const SIDE_PANEL_LABELS = { none: 'Graph only', text: '+ Text' };
/** Blocks show their IR above zoom level `open`, and hide it again below zoom level `close`. */
const DETAIL_ZOOMS = { open: 1.6, close: 0.45 };

const selection = useSelection();
const canvas = useTemplateRef('canvas');
const layout = useLayout();
const modules = useModules();
const sidePanelChoices = computed((): Record<string, string> =>
  modules.hasCapability('hasSourceLocations') ? { ...SIDE_PANEL_LABELS, source: '+ Source' } : SIDE_PANEL_LABELS,
);
const sidePanel = computed({
  get: () => (layout.graphSidePanel in sidePanelChoices.value ? layout.graphSidePanel : 'text'),
  set: (choice) => (layout.graphSidePanel = choice),
});
const time = useTime();
const color = useViewState<ColorMetric>('graph.color', 'count');
const folding = useFolding(() => JSON.stringify([modules.currentId, selection.functionName]));
const graph = useQuery(
  'getFunctionGraph',
  () =>
    selection.functionRef && {
      ...selection.functionRef,
      options: { ...folding.options, color: color.value },
      samples: time.samples ?? undefined,
    },
);
const graphSelection = useGraphSelection(graph, folding);
const sizes = computed((): Record<string, number> =>
  sidePanel.value === 'none' ? { graph: 100 } : { graph: 50, text: 50 },
);

function onZoom(level: number): void {
  folding.detailed = level > DETAIL_ZOOMS[folding.detailed ? 'close' : 'open'];
}

useCommand('toggleColdCode', () => (folding.foldCold = !folding.foldCold));
useCommand('toggleHotPath', () => (folding.hotPath = !folding.hotPath));
useCommand('toggleBlockText', () => (folding.detailed = !folding.detailed));
useCommand(
  'foldEnclosingCluster',
  () => graphSelection.enclosingCluster && folding.fold(graphSelection.enclosingCluster),
  () => graphSelection.enclosingCluster !== undefined,
);
useCommand('cycleGraphSidePanel', () => {
  const choices = Object.keys(sidePanelChoices.value) as (typeof sidePanel.value)[];
  sidePanel.value = choices[(choices.indexOf(sidePanel.value) + 1) % choices.length];
});
useCommand('resetFolds', folding.reset, () => folding.hasManualChanges);
</script>

<template>
  <div class="stack">
    <div class="bar wrapping">
      <slot />
      <label class="check"><input v-model="folding.foldCold" type="checkbox" />Fold cold code</label>
      <label class="check"><input v-model="folding.hotPath" type="checkbox" />Hot path</label>
      <label class="check"><input v-model="folding.detailed" type="checkbox" />IR in blocks</label>
      <span class="grow" />
      <SegmentedControl v-model="sidePanel" label="Beside the graph" :choices="sidePanelChoices" />
      <SaveGraph :graph="graph.request" :renderPng="async () => canvas?.renderPng() ?? ''" />
    </div>
    <SplitPanes :key="Object.keys(sizes).length" name="graph" direction="horizontal" :sizes="sizes" class="grow">
      <template #graph>
        <QueryResult :query="graph" class="stack">
          <template #default="{ data }">
            <GraphCanvas
              ref="canvas"
              :view="data"
              :graphKey="data.name"
              :selected="graphSelection.node"
              :additional-selected-ids="selection.blocks"
              :selected-edge="graphSelection.edge"
              @node="graphSelection.selectNode"
              @group="graphSelection.selectGroup"
              @edge="graphSelection.selectEdge"
              @border="graphSelection.selectCluster"
              @cluster="folding.fold"
              @background="selection.block = null"
              @zoom="onZoom"
            >
              <ColorSelect v-if="time.samples" v-model="color" :time="data.time" /><HotnessLegend
                :view="data"
              /><ShapeLegend :view="data" />
              <button
                v-if="graphSelection.enclosingCluster"
                class="link"
                @click="folding.fold(graphSelection.enclosingCluster)"
              >
                Fold {{ graphSelection.enclosingCluster.kind }}
              </button>
              <button v-if="folding.hasManualChanges" class="link" @click="folding.reset">Reset folds</button>
            </GraphCanvas>
          </template>
          <template #empty>
            <EmptyState title="No function is selected">Select a function in the list.</EmptyState>
          </template>
        </QueryResult>
      </template>
      <template #text><component :is="sidePanel === 'source' ? SourcePanel : TextPanel" /></template>
    </SplitPanes>
  </div>
</template>

<style scoped>
.wrapping {
  flex-wrap: wrap;
  row-gap: 2px;
  height: auto;
  padding-block: 4px;
}
</style>
