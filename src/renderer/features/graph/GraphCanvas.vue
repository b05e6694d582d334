<script setup lang="ts">
import { Maximize, ZoomIn, ZoomOut } from '@lucide/vue';
import { until, useElementSize, usePreferredDark } from '@vueuse/core';
import cytoscape, { type Core, type EventObject } from 'cytoscape';
import { computed, onBeforeUnmount, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { getHotnessColor, getHotnessTextColor } from '../../../shared/graph-style.ts';
import type { Box, GraphEdge, GraphNode, GraphCluster, GraphView } from '../../../shared/graph.ts';
import { useCommand } from '../../state/commands.ts';
import IconButton from '../../ui/IconButton.vue';
import DeferredMount from '../../ui/DeferredMount.vue';
import { toEdgeElementId, createElementChunks, toNodeElementId, type NodeColorFunction } from './elements.ts';
import GraphMinimap from './GraphMinimap.vue';
import { findNeighbor, type Direction } from './neighbors.ts';
import { useIncrementalRenderer } from './incremental-renderer.ts';
import { createGraphStylesheet } from './stylesheet.ts';
import * as viewport from './viewport.ts';

const props = defineProps<{
  view: GraphView;
  /** A new `view` with the same `graphKey` preserves the zoom and pan. */
  graphKey: string;
  /** The node to centre initially. Defaults to the result of `findFocusNode`. */
  focusNode?: GraphNode;
  selected?: GraphNode;
  /** IDs of additional nodes to mark as selected. */
  additionalSelectedIds?: string[];
  selectedEdge?: GraphEdge;
  /** Overrides the hotness colours. */
  getNodeColors?: NodeColorFunction;
}>();
const emit = defineEmits<{
  node: [node: GraphNode, extendsSelection: boolean];
  /** A node was double-clicked, or Enter was pressed on it. */
  open: [GraphNode];
  /** Space was pressed on a group, or it was clicked with a modifier key. */
  group: [GraphNode];
  edge: [GraphEdge];
  cluster: [GraphCluster];
  /** The border of a cluster was single-clicked. */
  border: [GraphCluster];
  background: [];
  /** The user changed the zoom. */
  zoom: [level: number];
}>();

/** Canvases bound to the same model pan and zoom together. */
const sharedViewport = defineModel<viewport.ViewportState>('sharedViewport');

const ZOOM_STEP = 1.3;

const dark = usePreferredDark();
const container = useTemplateRef('container');
const description = computed(() => `Graph of ${props.view.name}, with ${props.view.nodes.length} nodes`);
const nodeColorFunction = computed((): NodeColorFunction => {
  const isDark = dark.value;
  return (
    props.getNodeColors ??
    (({ hotness }) => ({ fill: getHotnessColor(hotness, isDark), textColor: getHotnessTextColor(hotness, isDark) }))
  );
});
const visibleBox = shallowRef<Box>();
const { width: frameWidth } = useElementSize(container);
/** ID of the node under the keyboard cursor. Unlike the selection, it can be a group. */
const cursorId = ref<string>();
const cursor = computed(() => props.view.nodes.find(({ id }) => id === cursorId.value));
const tooltip = ref<string>();
const announcement = computed(() => {
  const [edge, node] = [props.selectedEdge, cursor.value];
  if (edge && edge.from === node?.id) return `Edge to ${edge.blocks?.to} ${edge.caption}`;
  return node && [node.label, ...(node.summary ?? []), node.caption].join(' ');
});
let cy: Core;

const renderer = useIncrementalRenderer(() => cy, updateSelectionClasses);
const renderGraph = (): void => renderer.setChunks(createElementChunks(props.view, nodeColorFunction.value));

function updateSelectionClasses(): void {
  const nodes = (props.additionalSelectedIds ?? []).concat(props.selected?.id ?? []).map(toNodeElementId);
  const marks = {
    selected: nodes.concat(props.selectedEdge ? toEdgeElementId(props.selectedEdge.id) : []),
    incident: props.view.edges
      .filter(({ from, to }) => [from, to].includes(props.selected?.id as string))
      .map(({ id }) => toEdgeElementId(id)),
    cursor: cursor.value && cursor.value !== props.selected ? [toNodeElementId(cursor.value.id)] : [],
  };
  for (const [name, ids] of Object.entries(marks)) {
    cy.elements(`.${name}`).removeClass(name);
    for (const id of ids) cy.getElementById(id).addClass(name);
  }
}

function showSelected(): void {
  if (!props.selected) return;
  cursorId.value = props.selected.id;
  viewport.scrollIntoView(cy, props.view, props.selected);
}

function onTap({ target, position, originalEvent }: EventObject): void {
  container.value?.focus();
  const { node, edge, cluster } = target.data();
  cursorId.value = node?.id;
  const hasModifier = originalEvent.shiftKey || originalEvent.ctrlKey || originalEvent.metaKey;
  if (node && hasModifier && node.kind !== 'block') emit('group', node);
  else if (node) emit('node', node, hasModifier);
  else if (edge) emit('edge', edge);
  else if (cluster && viewport.isOnBorder(cy, cluster, position)) emit('border', cluster);
  else emit('background');
}

function moveCursor(direction: Direction, extendsSelection: boolean): void {
  const { view } = props;
  const node = cursor.value ? findNeighbor(view, cursor.value, direction) : viewport.findCentralNode(cy, view.nodes);
  if (!node) return;
  cursorId.value = node.id;
  viewport.scrollIntoView(cy, view, node);
  if (node.kind === 'block') emit('node', node, extendsSelection);
}

/** Selects the next (`step` 1) or previous (-1) outgoing edge of the block under the cursor. */
function cycleEdges(step: number): void {
  const edges = props.view.edges.filter(({ from }) => from === cursorId.value);
  const index = edges.findIndex(({ id }) => id === props.selectedEdge?.id);
  const edge = edges.at(index < 0 ? Math.min(step, 0) : (index + step) % edges.length);
  if (edge) emit('edge', edge);
}

function activateCursor(): void {
  if (!cursor.value) return;
  emit('node', cursor.value, false);
  emit('open', cursor.value);
}

function zoomBy(factor: number): void {
  viewport.zoomBy(cy, factor);
  emit('zoom', cy.zoom());
}

const KEY_HANDLERS: Record<string, (event: KeyboardEvent) => unknown> = {
  ArrowUp: ({ shiftKey }) => moveCursor('up', shiftKey),
  ArrowDown: ({ shiftKey }) => moveCursor('down', shiftKey),
  ArrowLeft: ({ shiftKey }) => moveCursor('left', shiftKey),
  ArrowRight: ({ shiftKey }) => moveCursor('right', shiftKey),
  Enter: activateCursor,
  ' ': () => cursor.value && cursor.value.kind !== 'block' && emit('group', cursor.value),
  e: () => cycleEdges(1),
  E: () => cycleEdges(-1),
  Escape: () => emit('background'),
  '+': () => zoomBy(ZOOM_STEP),
  '=': () => zoomBy(ZOOM_STEP),
  '-': () => zoomBy(1 / ZOOM_STEP),
};

function onKey(event: KeyboardEvent): void {
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(KEY_HANDLERS, event.key)) return;
  event.preventDefault();
  KEY_HANDLERS[event.key](event);
}

onMounted(() => {
  cy = cytoscape({
    container: container.value,
    style: createGraphStylesheet(),
    layout: { name: 'preset', fit: false },
    minZoom: 0.02,
    maxZoom: 3,
    autoungrabify: true,
    autounselectify: true,
    boxSelectionEnabled: false,
  });
  cy.on('tap', onTap);
  cy.on('dbltap', '.cluster', ({ target }) => emit('cluster', target.data('cluster')));
  cy.on('dbltap', '.box', ({ target }) => emit('open', target.data('node')));
  cy.on('mouseover', '.cluster', ({ target }) => (tooltip.value = target.data('cluster').label));
  cy.on('mouseout', '.cluster', () => (tooltip.value = undefined));
  cy.on('scrollzoom pinchzoom', () => emit('zoom', cy.zoom()));
  cy.on('resize', () => visibleBox.value && viewport.restoreCenter(cy, props.view, visibleBox.value));
  cy.on('viewport resize', () => {
    visibleBox.value = viewport.getVisibleBox(cy);
    renderer.renderVisibleChunks();
    sharedViewport.value = { zoom: cy.zoom(), center: visibleBox.value };
  });
  viewport.showFocusNode(cy, props.view, props.focusNode);
  showSelected();
  renderGraph();
});

watch([() => props.view, () => props.graphKey], ([view, graphKey], [previousView, previousGraphKey]) => {
  if (graphKey === previousGraphKey) {
    viewport.preserveAnchorPosition(cy, previousView, view, props.selected);
  } else {
    cursorId.value = undefined;
    viewport.showFocusNode(cy, view, props.focusNode);
  }
  renderGraph();
});
watch([() => props.selected?.id, () => props.graphKey], showSelected, { flush: 'post' });
watch(
  [() => props.selected, () => props.additionalSelectedIds, () => props.selectedEdge, cursor],
  updateSelectionClasses,
  { flush: 'post' },
);
watch([nodeColorFunction, dark], () => {
  renderGraph();
  cy.style(createGraphStylesheet());
});
watch(sharedViewport, (to) => to && viewport.applyViewportState(cy, to));
useCommand('fitGraph', () => viewport.fitGraph(cy, props.view));
onBeforeUnmount(() => cy.destroy());

async function renderPng(): Promise<string> {
  renderer.renderAllChunks();
  await until(renderer.isRendering).toBe(false);
  return viewport.renderPng(cy, props.view);
}

defineExpose({ renderPng });
</script>

<template>
  <div class="frame">
    <div
      ref="container"
      class="canvas"
      role="img"
      tabindex="0"
      data-primary
      :aria-label="description"
      :title="tooltip"
      :aria-busy="renderer.isRendering.value"
      @keydown="onKey"
    />
    <p class="visually-hidden" aria-live="polite">{{ announcement }}</p>
    <div class="float legend"><slot /></div>
    <div class="float zoom">
      <IconButton :icon="ZoomOut" label="Zoom out" @click="zoomBy(1 / ZOOM_STEP)" />
      <IconButton :icon="ZoomIn" label="Zoom in" @click="zoomBy(ZOOM_STEP)" />
      <IconButton :icon="Maximize" label="Fit graph" @click="viewport.fitGraph(cy, view)" />
    </div>
    <DeferredMount v-if="visibleBox && !viewport.containsGraph(visibleBox, view)">
      <GraphMinimap
        class="float minimap"
        :view="view"
        :visibleBox="visibleBox"
        :containerWidth="frameWidth"
        :getNodeColors="nodeColorFunction"
        @pan="viewport.centerOn(cy, view, $event, cy.zoom())"
      />
    </DeferredMount>
  </div>
</template>

<style scoped>
.frame,
.canvas {
  position: relative;
  height: 100%;
  overflow: hidden;
}

.frame {
  container-type: inline-size;
}

.canvas:focus-visible {
  outline-width: 1px;
  outline-offset: -1px;
}

.float {
  position: absolute;
  display: flex;
  align-items: center;
  border: 1px solid var(--border);
  border-radius: var(--radius);
  background: var(--surface-raised);
}

.legend {
  bottom: 8px;
  left: 8px;
  flex-wrap: wrap;
  gap: 0 10px;
  max-width: calc(100% - 16px);
  padding: 4px 8px;
  overflow: hidden;
  color: var(--text-muted);
  font-size: var(--text-small);
  white-space: nowrap;
}

.legend:not(:has(*)) {
  display: none;
}

.zoom {
  top: 8px;
  right: 8px;
}

.minimap {
  top: 40px;
  right: 8px;
}

/* The minimap would cover too much of a narrow graph. */
@container (width < 420px) {
  .minimap {
    display: none;
  }
}
</style>
