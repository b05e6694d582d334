<script setup lang="ts">
import { clamp } from '@vueuse/core';
import { computed, useTemplateRef, watchPostEffect } from 'vue';
import type { Box, GraphView, Point } from '../../../shared/graph.ts';
import type { NodeColorFunction } from './elements.ts';

const props = defineProps<{
  view: GraphView;
  visibleBox: Box;
  /** Width of the graph's container in pixels, which determines the minimap's size. */
  containerWidth: number;
  getNodeColors: NodeColorFunction;
}>();
const emit = defineEmits<{ pan: [Point] }>();

const LONGEST_SIDE = { minPx: 78, maxPx: 180, containerFraction: 0.18 };
/** Minimum side length, so that the minimap of a narrow graph remains clickable. */
const MIN_SIDE_PX = 48;
const MIN_NODE_PX = 2;

const canvas = useTemplateRef('canvas');
const size = computed(() => {
  const { width, height } = props.view;
  const longestSide = clamp(
    props.containerWidth * LONGEST_SIDE.containerFraction,
    LONGEST_SIDE.minPx,
    LONGEST_SIDE.maxPx,
  );
  const scaleSide = (length: number): number => Math.max((longestSide * length) / Math.max(width, height), MIN_SIDE_PX);
  return { width: Math.round(scaleSide(width)), height: Math.round(scaleSide(height)) };
});
const scale = computed(() => ({ x: size.value.width / props.view.width, y: size.value.height / props.view.height }));
const toPixelStyle = ({ width, height }: Pick<Box, 'width' | 'height'>): Record<string, string> => ({
  width: `${width}px`,
  height: `${height}px`,
});

function toMinimapRect(box: Box): DOMRect {
  const { x, y } = scale.value;
  const [width, height] = [box.width * x, box.height * y].map((side) => Math.max(side, MIN_NODE_PX));
  return new DOMRect(box.x * x - width / 2, box.y * y - height / 2, width, height);
}

const viewportStyle = computed(() => {
  const box = toMinimapRect(props.visibleBox);
  return { ...toPixelStyle(box), translate: `${box.x}px ${box.y}px` };
});

watchPostEffect(() => {
  const context = canvas.value?.getContext('2d');
  if (!context) return;
  context.canvas.width = size.value.width * devicePixelRatio;
  context.canvas.height = size.value.height * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.strokeStyle = '#8a94a366';
  context.lineWidth = 0.5;
  for (const { points } of props.view.edges) {
    points.forEach(({ x, y }, i) => context[i > 0 ? 'lineTo' : 'moveTo'](x * scale.value.x, y * scale.value.y));
  }
  context.stroke();
  for (const node of props.view.nodes.toSorted((a, b) => (a.hotness ?? 0) - (b.hotness ?? 0))) {
    const { x, y, width, height } = toMinimapRect(node);
    context.fillStyle = props.getNodeColors(node).fill;
    context.strokeRect(x, y, width, height);
    context.fillRect(x, y, width, height);
  }
});

function emitPan({ buttons, pointerId, offsetX, offsetY }: PointerEvent): void {
  if (buttons !== 1) return;
  canvas.value?.setPointerCapture(pointerId);
  emit('pan', { x: offsetX / scale.value.x, y: offsetY / scale.value.y });
}
</script>

<template>
  <div class="map" title="Minimap: click or drag to pan">
    <canvas ref="canvas" :style="toPixelStyle(size)" @pointerdown="emitPan" @pointermove="emitPan" />
    <div class="viewport" :style="viewportStyle" />
  </div>
</template>

<style scoped>
.map {
  overflow: hidden;
  cursor: move;
}

.viewport {
  position: absolute;
  top: 0;
  left: 0;
  border: 1px solid var(--accent);
  background: color-mix(in srgb, var(--accent) 12%, transparent);
  pointer-events: none;
}
</style>
