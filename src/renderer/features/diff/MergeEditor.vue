<script setup lang="ts">
import type { Extension } from '@codemirror/state';
import { onWatcherCleanup, shallowRef, useTemplateRef, watch, watchPostEffect } from 'vue';
import type { TextDiff } from '../../../shared/text-diff.ts';
import { createSideBySideView, createUnifiedView, type DiffEditor } from './merge-views.ts';

const props = defineProps<{ diff: TextDiff; unified: boolean; extension: Extension; block?: string }>();

const container = useTemplateRef('container');
const editor = shallowRef<DiffEditor>();

/** For a large function, creating the editor and scrolling it each use most of the time budget of one task. */
function runInSeparateTask(callback: () => void): void {
  const timer = setTimeout(callback);
  onWatcherCleanup(() => clearTimeout(timer));
}

watchPostEffect(() => {
  const [parent, { diff, extension }] = [container.value, props];
  if (!parent) return;
  const createView = props.unified ? createUnifiedView : createSideBySideView;
  runInSeparateTask(() => (editor.value = createView(parent, diff, extension)));
  onWatcherCleanup(() => {
    editor.value?.destroy();
    editor.value = undefined;
  });
});

watch(
  [editor, () => props.block],
  ([currentEditor, label]) => label !== undefined && runInSeparateTask(() => currentEditor?.showBlock(label)),
);
</script>

<template>
  <div ref="container" class="merge grow selectable" />
</template>

<style scoped>
.merge > :deep(*) {
  height: 100%;
}

.merge :deep(:is(.cm-merge-a, .cm-deletedChunk, .cm-deletedLineGutter)) {
  --side: var(--removed);
}

.merge :deep(.cm-editor :is(.cm-line, div.cm-deletedLine)) {
  padding-left: calc(6px + 6ch);
  text-indent: -6ch;
}

.merge :deep(.cm-editor .cm-deletedChunk) {
  padding-left: 0;
}

.merge :deep(.link) {
  text-decoration: underline;
}

.merge :deep(.cm-merge-b) {
  --side: var(--added);
}

.merge :deep(.cm-mergeViewEditor + .cm-mergeViewEditor) {
  border-left: 1px solid var(--border);
}

.merge :deep(.cm-editor :is(.cm-changedLine, .cm-deletedChunk)) {
  background: color-mix(in srgb, var(--side) 11%, transparent);
}

.merge :deep(.cm-editor :is(.cm-changedLineGutter, .cm-deletedLineGutter)) {
  background: var(--side);
}

.merge :deep(.cm-editor .cm-collapsedLines) {
  padding: 1px 10px;
  background: var(--surface-raised);
  color: var(--text-muted);
  font-family: var(--font);
}

.merge :deep(.cm-collapsedLines)::before,
.merge :deep(.cm-collapsedLines)::after {
  display: none;
}
</style>
