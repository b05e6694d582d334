import { standardKeymap } from '@codemirror/commands';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { codeHighlighting, irLanguage } from './language.ts';

const theme = EditorView.theme({
  '&': { fontSize: 'var(--text-small)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.55' },
  '.cm-content': { caretColor: 'var(--text)' },
  '.cm-selectionMatch': { background: 'none' },
  '&.cm-focused .cm-selectionMatch': { outline: '1px solid var(--warning)', borderRadius: '2px' },
  '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--text-muted)' },
});

/** Returns the extensions common to all read-only code views. */
export function createViewerExtensions(label: string): Extension {
  return [
    theme,
    codeHighlighting,
    search({ top: true }),
    highlightSelectionMatches({ highlightWordAroundCursor: true, wholeWords: true }),
    keymap.of([...searchKeymap, ...standardKeymap]),
    EditorState.readOnly.of(true),
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
  ];
}

export function createIrViewerExtensions(label: string): Extension {
  return [createViewerExtensions(label), irLanguage];
}
