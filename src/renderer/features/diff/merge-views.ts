import { Change, MergeView, uncollapseUnchanged, unifiedMergeView, type DiffConfig } from '@codemirror/merge';
import type { Extension } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import type { TextDiff } from '../../../shared/text-diff.ts';
import { createIrViewerExtensions } from '../code/viewer.ts';
import { findBlockOffsets } from './block-offsets.ts';

export interface DiffEditor {
  showBlock(label: string): void;
  destroy(): void;
}

/** Margin above a block after scrolling to it, which usually shows the branch to the block. */
const SCROLL_MARGIN_PX = 90;
/** Line wrapping and side alignment shift the text after measurement, so scrolling is repeated for several frames. */
const ALIGNMENT_FRAME_COUNT = 6;

const COMMON_OPTIONS = { collapseUnchanged: { margin: 2 }, highlightChanges: false };

/** Uses the precomputed `hunks`, because diffing a large function would block the renderer. */
function createDiffConfig({ hunks }: TextDiff): DiffConfig {
  return { override: () => hunks.map(({ fromA, toA, fromB, toB }) => new Change(fromA, toA, fromB, toB)) };
}

/** `MergeView` ignores heights measured during scrolling, which misaligns its sides until it is reconfigured. */
function createHeightListener(listener: () => void): Extension {
  return EditorView.updateListener.of(({ heightChanged }) => heightChanged && listener());
}

export function createSideBySideView(parent: Element, diff: TextDiff, extraExtension: Extension): DiffEditor {
  // Wrap long lines, because each side's horizontal scroll bar would be at the bottom of the whole text.
  const extensions = [
    lineNumbers(),
    EditorView.lineWrapping,
    extraExtension,
    createHeightListener(() => view.reconfigure({})),
  ];
  const view: MergeView = new MergeView({
    ...COMMON_OPTIONS,
    parent,
    a: { doc: diff.before, extensions: [createIrViewerExtensions('Text before'), extensions] },
    b: { doc: diff.after, extensions: [createIrViewerExtensions('Text after'), extensions] },
    diffConfig: createDiffConfig(diff),
  });
  return { showBlock: (label) => showBlock(diff, label, view.b, view.a), destroy: () => view.destroy() };
}

export function createUnifiedView(parent: Element, diff: TextDiff, extraExtension: Extension): DiffEditor {
  const merge = unifiedMergeView({
    ...COMMON_OPTIONS,
    original: diff.before,
    mergeControls: false,
    diffConfig: createDiffConfig(diff),
  });
  // Wrap long lines to keep branch weights, which end a line, visible.
  const extensions = [createIrViewerExtensions('Text diff'), merge, EditorView.lineWrapping, extraExtension];
  const view = new EditorView({ parent, doc: diff.after, extensions });
  return { showBlock: (label) => showBlock(diff, label, view), destroy: () => view.destroy() };
}

function showBlock(diff: TextDiff, label: string, after: EditorView, before?: EditorView): void {
  const offsets = findBlockOffsets(diff, label);
  if (!offsets) return;
  before?.dispatch({ effects: uncollapseUnchanged.of(before.lineBlockAt(offsets.before).from) });
  after.dispatch({ effects: uncollapseUnchanged.of(after.lineBlockAt(offsets.after).from) });
  const scrollToBlock = (remainingFrames: number): void => {
    after.dispatch({ effects: EditorView.scrollIntoView(offsets.after, { y: 'start', yMargin: SCROLL_MARGIN_PX }) });
    if (remainingFrames > 1) requestAnimationFrame(() => after.dom.isConnected && scrollToBlock(remainingFrames - 1));
  };
  scrollToBlock(ALIGNMENT_FRAME_COUNT);
}
