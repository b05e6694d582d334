import type { Core } from 'cytoscape';
import { onBeforeUnmount, ref, type Ref } from 'vue';
import type { Box } from '../../../shared/graph.ts';
import type { ElementChunk } from './elements.ts';
import { getVisibleBox } from './viewport.ts';

const TASK_BUDGET_MS = 16;
const CHUNKS_PER_BATCH = 12;
/** A graph with at most this many chunks is rendered completely, so that no elements appear late during panning. */
const MAX_EAGER_CHUNKS = 400;

export interface IncrementalRenderer {
  /** True while visible chunks remain to be rendered. */
  isRendering: Ref<boolean>;
  /** Replaces all rendered elements with `chunks`. */
  setChunks(chunks: ElementChunk[]): void;
  /** Renders the chunks that have entered the viewport. */
  renderVisibleChunks(): void;
  /** Renders all chunks, including those outside the viewport. */
  renderAllChunks(): void;
}

/** Renders only visible chunks, in short tasks. Adding a large graph at once blocks for almost a second. */
export function useIncrementalRenderer(getCore: () => Core, afterSlice: () => void): IncrementalRenderer {
  const isRendering = ref(true);
  let pendingChunks = new Set<ElementChunk>();
  let shouldRenderAll = false;
  let timer = 0;

  function getRenderableChunks(): ElementChunk[] {
    const visibleBox = getVisibleBox(getCore());
    return [...pendingChunks].filter(
      ({ boxes }) => shouldRenderAll || boxes.some((box) => isOverlapping(box, visibleBox)),
    );
  }

  function addSlice(): void {
    const deadline = performance.now() + TASK_BUDGET_MS;
    const chunks = getRenderableChunks();
    do {
      const batch = chunks.splice(0, CHUNKS_PER_BATCH);
      for (const chunk of batch) pendingChunks.delete(chunk);
      const addedElements = getCore().add(batch.flatMap(({ createElements }) => createElements()));
      // Compute bounding boxes now, so that the next frame does not compute them for several slices at once.
      addedElements.panify().boundingBox();
    } while (chunks.length > 0 && performance.now() < deadline);
    afterSlice();
    isRendering.value = chunks.length > 0;
    if (isRendering.value) scheduleSlice();
  }

  function scheduleSlice(): void {
    clearTimeout(timer);
    isRendering.value = true;
    timer = window.setTimeout(addSlice);
  }

  function setChunks(chunks: ElementChunk[]): void {
    getCore().elements().remove();
    pendingChunks = new Set(chunks);
    shouldRenderAll = chunks.length <= MAX_EAGER_CHUNKS;
    scheduleSlice();
  }

  function renderVisibleChunks(): void {
    if (!isRendering.value && getRenderableChunks().length > 0) scheduleSlice();
  }

  function renderAllChunks(): void {
    shouldRenderAll = true;
    renderVisibleChunks();
  }

  onBeforeUnmount(() => clearTimeout(timer));
  return { isRendering, setChunks, renderVisibleChunks, renderAllChunks };
}

function isOverlapping(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) <= (a.width + b.width) / 2 && Math.abs(a.y - b.y) <= (a.height + b.height) / 2;
}
