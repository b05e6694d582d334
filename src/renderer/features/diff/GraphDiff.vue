<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue';
import type { Comparison } from '../../../shared/api/diffs.ts';
import { DIFF_COLORS } from '../../../shared/graph-style.ts';
import type { GraphDiff, GraphNode, GraphView } from '../../../shared/graph.ts';
import { extractDiffSide } from '../../../shared/diff-side.ts';
import GraphCanvas from '../graph/GraphCanvas.vue';
import type { Folding } from '../graph/use-folding.ts';
import type { ViewportState } from '../graph/viewport.ts';
import { useSelection } from '../../state/selection.ts';
import { SIDES, type Side } from './sides.ts';

const STATUSES = ['added', 'changed', 'removed'] as const;

const props = defineProps<{
  diff: GraphDiff;
  comparison: Comparison;
  side: Side;
  focusNode?: GraphNode;
  folding: Folding;
}>();
/** Label of the block most recently clicked in this graph or selected in another view. */
const block = defineModel<string>('block');

const selection = useSelection();
const viewport = shallowRef<ViewportState>();
const views = computed(() => {
  const sides = props.side === 'beside' ? (['before', 'after'] as const) : [props.side];
  return sides.map((side) => ({ side, view: side === 'overlay' ? props.diff : extractDiffSide(props.diff, side) }));
});
// Excludes snapshot indices and preview settings, so that changing them preserves the viewport.
const graphKey = computed(() => {
  const { name, before, after } = props.comparison;
  return JSON.stringify([name, before.step, after.step, after.request?.passes]);
});

const counterpart = selection.useAnchorCounterpart(() => {
  const { name, before, after } = props.comparison;
  if (name !== selection.functionName) return null;
  // The graph contains the blocks of both revisions, including the removed ones.
  return selection.anchor?.step === before.step ? before.step : after.step;
});
watch([counterpart, graphKey], () => (block.value = counterpart.value?.label), { immediate: true });

// Reveal a block that was selected in another view if it is folded into a group.
watch(
  [block, graphKey, () => JSON.stringify(props.comparison.after)],
  ([label]) => {
    const node = props.diff.nodes.find(({ blocks }) => label !== undefined && blocks.includes(label));
    if (label !== undefined && node && node.kind !== 'block') props.folding.reveal(label, node);
  },
  { immediate: true },
);

function findSelectedNode({ nodes }: GraphView): GraphNode | undefined {
  return nodes.find(({ kind, blocks }) => kind === 'block' && blocks[0] === block.value);
}

function onNode(node: GraphNode): void {
  if (node.kind !== 'block') return props.folding.unfold(node);
  const [label] = node.blocks;
  const { name, before, after } = props.comparison;
  const { step, request, snapshot } = node.status === 'removed' ? before : after;
  block.value = label;
  if (name === selection.functionName && !request && snapshot === undefined) selection.block = { step, label };
}
</script>

<template>
  <div class="sides">
    <GraphCanvas
      v-for="({ side: viewSide, view }, index) in views"
      :key="index"
      v-model:shared-viewport="viewport"
      class="grow"
      :view="view"
      :graphKey="graphKey"
      :focusNode="focusNode"
      :selected="findSelectedNode(view)"
      @node="onNode"
      @cluster="folding.fold"
    >
      <strong v-if="side === 'beside'">{{ SIDES[viewSide] }}</strong>
      <template v-for="status in STATUSES" :key="status">
        <span v-if="status !== (viewSide === 'before' ? 'added' : viewSide === 'after' && 'removed')" class="check">
          <span class="swatch" :style="{ color: DIFF_COLORS[status] }" />
          {{ diff.summary.blocks[status] }} {{ status }}
        </span>
      </template>
    </GraphCanvas>
  </div>
</template>

<style scoped>
.sides {
  display: flex;
  height: 100%;
}

.sides > * + * {
  border-left: 1px solid var(--border);
}
</style>
