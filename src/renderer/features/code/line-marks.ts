import type { Extension, Text } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';

/** The lines to highlight for the current selection. Line numbers are 1-based. */
export interface LineMarks {
  lines: number[];
  /** The line to emphasize and scroll to. */
  focus?: number;
  /** The line to scroll to if `focus` is undefined. */
  start?: number;
}

const MARKED_LINE = Decoration.line({ class: 'cm-marked' });
const FOCUSED_LINE = Decoration.line({ class: 'cm-focus' });

export function markLines(doc: Text, { lines, focus }: LineMarks): Extension {
  const marks = [...new Set(lines.concat(focus ?? []))]
    .filter((line) => line <= doc.lines)
    .map((line) => (line === focus ? FOCUSED_LINE : MARKED_LINE).range(doc.line(line).from));
  return EditorView.decorations.of(Decoration.set(marks, true));
}

/** Returns the 1-based number of the line of `text` that defines `value`. */
export function findDefinitionLine(text: string, value: string | undefined): number | undefined {
  const index =
    value === undefined ? -1 : text.split('\n').findIndex((line) => line.trimStart().startsWith(`${value} `));
  return index < 0 ? undefined : index + 1;
}
