<script setup lang="ts">
import { useDevicePixelRatio, useElementSize, usePreferredDark } from '@vueuse/core';
import { computed, ref, shallowRef, useTemplateRef, watch, watchPostEffect } from 'vue';
import type { FlameBox, TimeView } from '../../../shared/api/time.ts';
import { useQuery } from '../../api/use-query.ts';
import EmptyState from '../../ui/EmptyState.vue';
import QueryResult from '../../ui/QueryResult.vue';
import { findAdjacentBox, type Direction } from './flame-navigation.ts';
import { paintFlameGraph, ROW_HEIGHT } from './flame-painter.ts';
import { formatNodeCosts } from './frame-text.ts';
import FrameDetails from './FrameDetails.vue';
import { useTimeView } from './time-view.ts';

const props = defineProps<{ view: TimeView }>();

/** About one pixel of a wide window. */
const MIN_BOX_FRACTION = 1 / 1600;

const state = useTimeView();
const scroller = useTemplateRef('scroller');
const canvas = useTemplateRef('canvas');
const { width, height } = useElementSize(scroller);
const displaySettings = [usePreferredDark(), useDevicePixelRatio().pixelRatio];
const scrollTop = ref(0);
const hover = shallowRef<{ box: FlameBox; x: number; y: number } | null>(null);
const query = useQuery('getFlameGraph', () => ({
  view: props.view,
  root: state.zoomedNode,
  minWidth: MIN_BOX_FRACTION,
  ...state.highlight,
}));

const boxes = computed(() => query.data?.boxes ?? []);
const isInverted = computed(() => query.request?.view.isInverted ?? false);
/** False while the displayed nodes belong to another tree. */
const isCurrent = computed(() => JSON.stringify(query.request?.view) === JSON.stringify(props.view));
const zoomedDepth = computed(() => boxes.value.find(({ node }) => node === query.request?.root)?.depth ?? 0);
const contentHeight = computed(() =>
  Math.max(height.value, ROW_HEIGHT * boxes.value.reduce((rowCount, { depth }) => Math.max(rowCount, depth + 1), 0)),
);
const getRowOffset = (depth: number): number =>
  isInverted.value ? depth * ROW_HEIGHT : contentHeight.value - (depth + 1) * ROW_HEIGHT;

watchPostEffect(() => {
  for (const setting of displaySettings) void setting.value;
  if (!canvas.value || !query.data) return;
  paintFlameGraph(canvas.value, query.data, {
    width: width.value,
    height: height.value,
    getRowTop: (depth) => getRowOffset(depth) - scrollTop.value,
    isSearching: Boolean(query.request?.search.trim()),
    zoomedDepth: zoomedDepth.value,
    selectedNode: isCurrent.value ? state.frame?.node : undefined,
  });
});

// Shows the zoomed node, and a few of its callers, at the edge from which the graph grows.
watch(
  () => JSON.stringify([query.request?.view, query.request?.root, height.value]),
  () => {
    const offset = getRowOffset(Math.max(0, zoomedDepth.value - 3));
    scrollTo(isInverted.value ? offset : offset + ROW_HEIGHT - height.value);
    hover.value = null;
  },
  { flush: 'post' },
);

function scrollTo(top: number): void {
  scroller.value?.scrollTo({ top });
  scrollTop.value = scroller.value?.scrollTop ?? 0;
}

function findBox({ offsetX, offsetY }: MouseEvent): FlameBox | undefined {
  const [x, y] = [offsetX / width.value, offsetY + scrollTop.value];
  const depth = Math.floor((isInverted.value ? y : contentHeight.value - y) / ROW_HEIGHT);
  return boxes.value.find((box) => box.depth === depth && x >= box.x && x < box.x + box.width);
}

function updateHover(event: MouseEvent): void {
  const box = findBox(event);
  hover.value = box ? { box, x: event.offsetX, y: event.offsetY } : null;
}

function selectBox(box: FlameBox | undefined): void {
  if (!box || !query.data || !isCurrent.value) return;
  void state.selectFrame({ ...box, ...query.data.functions[box.function] });
  const offset = getRowOffset(box.depth);
  scrollTo(Math.min(offset, Math.max(scrollTop.value, offset + ROW_HEIGHT - height.value)));
}

function zoomTo(node: number | undefined): void {
  if (node !== undefined && isCurrent.value) state.zoomedNode = node;
}

function moveSelection(direction: Direction): void {
  const index = boxes.value.findIndex(({ node }) => node === state.frame?.node);
  selectBox(index < 0 ? boxes.value[zoomedDepth.value] : findAdjacentBox(boxes.value, index, direction));
}

/** Cycles through the matches of the search, widest first. */
function selectNextMatch(): void {
  const matches = boxes.value
    .filter((box) => query.data?.functions[box.function].isMatch)
    .sort((a, b) => b.total - a.total);
  selectBox(matches[(matches.findIndex(({ node }) => node === state.frame?.node) + 1) % matches.length]);
}

defineExpose({ selectNextMatch });
</script>

<template>
  <QueryResult v-slot="{ data }" :query="query" class="stack">
    <EmptyState v-if="data.total === 0" title="No sample matches the filters" />
    <div v-else class="grow flame">
      <div
        ref="scroller"
        class="scroller"
        role="application"
        aria-label="Flame graph"
        aria-description="Arrow keys select a frame, Enter zooms to it, and Escape zooms out."
        tabindex="0"
        @scroll="scrollTop = scroller?.scrollTop ?? 0"
        @keydown.up.exact.prevent="moveSelection(isInverted ? 'parent' : 'child')"
        @keydown.down.exact.prevent="moveSelection(isInverted ? 'child' : 'parent')"
        @keydown.left.exact.prevent="moveSelection('left')"
        @keydown.right.exact.prevent="moveSelection('right')"
        @keydown.enter.exact="zoomTo(state.frame?.node)"
        @keydown.esc="zoomTo(0)"
      >
        <div :style="{ height: `${contentHeight}px` }">
          <canvas
            ref="canvas"
            :class="{ pointer: hover }"
            :style="{ height: `${height}px` }"
            @mousemove="updateHover"
            @mouseleave="hover = null"
            @click="$event.detail < 2 && selectBox(findBox($event))"
            @dblclick="zoomTo(findBox($event)?.node)"
          />
        </div>
      </div>
      <div
        v-if="hover && data.boxes.includes(hover.box)"
        class="menu tooltip"
        :style="{
          [hover.x > width / 2 ? 'right' : 'left']: `${Math.min(hover.x, width - hover.x) + 14}px`,
          [hover.y > height / 2 ? 'bottom' : 'top']: `${Math.min(hover.y, height - hover.y) + 14}px`,
        }"
      >
        <p class="mono">{{ data.functions[hover.box.function].name }}</p>
        <p class="muted">{{ formatNodeCosts(hover.box, data, isInverted) }}</p>
      </div>
    </div>
    <FrameDetails :totals="data" :isInverted="isInverted" hasFlameGraph />
  </QueryResult>
</template>

<style scoped>
.flame {
  position: relative;
  margin: 4px 6px;
}

.scroller {
  position: absolute;
  inset: 0;
  overflow: hidden auto;
  outline-offset: 1px;
}

canvas {
  position: sticky;
  top: 0;
  display: block;
  width: 100%;
  font: 11px var(--font-mono);
}

.pointer {
  cursor: pointer;
}

.tooltip {
  position: absolute;
  max-width: min(460px, 48%);
  max-height: 48%;
  padding: 4px 8px;
  overflow: hidden;
  overflow-wrap: anywhere;
  pointer-events: none;
}
</style>
