<script setup lang="ts">
import { Compartment, type Extension } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import { onWatcherCleanup, shallowRef, useTemplateRef, watch, watchPostEffect } from 'vue';
import { createCountGutter, createSampleGutter, type LineCount, type LineSample } from './count-gutter.ts';
import { irLanguage } from './language.ts';
import { markLines, type LineMarks } from './line-marks.ts';
import { createOperandListener, createLineListener } from './cursor-events.ts';
import { createViewerExtensions } from './viewer.ts';

const props = defineProps<{
  text: string;
  label: string;
  numbered?: boolean;
  /** Defaults to IR highlighting. */
  language?: Extension;
  lineCounts?: readonly LineCount[];
  lineSamples?: readonly LineSample[];
  marks?: LineMarks;
}>();
const emit = defineEmits<{ line: [line: number]; follow: [operand: string] }>();

/** Margin above the start of a block or function after scrolling to it. */
const SCROLL_MARGIN_PX = 54;

const container = useTemplateRef('container');
const view = shallowRef<EditorView>();
const annotations = { lineCounts: new Compartment(), marks: new Compartment() };
/** The line of the user's last cursor move. Marks that include this line do not scroll the view. */
let userCursorLine: number | undefined;

function onLine(line: number): void {
  userCursorLine = line;
  emit('line', line);
}

function onFollow(operand: string): void {
  userCursorLine = undefined;
  emit('follow', operand);
}

watch(
  [container, () => props.text, () => props.language],
  ([parent, doc, language]) => {
    if (!parent) return;
    const extensions = [
      language ?? [irLanguage, createOperandListener(onFollow)],
      createViewerExtensions(props.label),
      createLineListener(onLine),
      annotations.lineCounts.of([]),
      annotations.marks.of([]),
      props.numbered ? lineNumbers() : [],
    ];
    const editorView = (view.value = new EditorView({ parent, doc, extensions }));
    userCursorLine = undefined;
    onWatcherCleanup(() => editorView.destroy());
  },
  { flush: 'post' },
);

watchPostEffect(() => {
  view.value?.dispatch({
    effects: annotations.lineCounts.reconfigure([
      createSampleGutter(props.lineSamples ?? []),
      createCountGutter(props.lineCounts ?? []),
    ]),
  });
});

watchPostEffect(() => {
  if (!view.value) return;
  const { marks = { lines: [] } } = props;
  const { doc } = view.value.state;
  view.value.dispatch({ effects: annotations.marks.reconfigure(markLines(doc, marks)) });
  const target = marks.focus ?? marks.start;
  const hasCursor =
    marks.focus === undefined ? marks.lines.includes(userCursorLine ?? 0) : marks.focus === userCursorLine;
  if (target === undefined || target > doc.lines || hasCursor) return;
  const anchor = doc.line(target).from;
  userCursorLine = undefined;
  const scrollOptions = marks.focus ? ({ y: 'center' } as const) : ({ y: 'start', yMargin: SCROLL_MARGIN_PX } as const);
  view.value.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, scrollOptions) });
  // CodeMirror defers the scroll to the next frame, so a click before then would hit a line that is about to move.
  // Reading the layout runs the pending measurement, and with it the scroll, synchronously.
  view.value.coordsAtPos(anchor);
});
</script>

<template>
  <div ref="container" class="code selectable" />
</template>

<style scoped>
.code,
.code :deep(.cm-editor) {
  height: 100%;
}

.code :deep(.cm-marked) {
  background: color-mix(in srgb, var(--surface-selected) 60%, transparent);
}

.code :deep(.cm-focus) {
  background: var(--surface-selected);
  box-shadow: inset 2px 0 var(--accent);
}

.code :deep(.cm-counts .cm-gutterElement > span) {
  display: block;
  width: 52px;
  height: 100%;
  padding-right: 4px;
  border-right: 7px solid;
  color: var(--text);
  font-size: 10.5px;
  text-align: right;
}
</style>
