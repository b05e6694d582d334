import type { EditorState, Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { getIrSyntax } from './ir-syntax.ts';

/** Calls `listener` with the line number whenever the user moves the cursor. */
export function createLineListener(listener: (line: number) => void): Extension {
  return EditorView.updateListener.of(({ state, transactions }) => {
    if (!transactions.some((transaction) => transaction.isUserEvent('select'))) return;
    listener(state.doc.lineAt(state.selection.main.head).number);
  });
}

/** Calls `listener` with the operand under a double-click, a Ctrl-click or Cmd-click, or the Enter key. */
export function createOperandListener(listener: (operand: string) => void): Extension {
  let clickedPosition: number | null = null;
  const followOperand = (state: EditorState, position: number | null): boolean => {
    const operand = position !== null && findOperand(state, position);
    if (operand) listener(operand);
    return Boolean(operand);
  };
  return [
    keymap.of([{ key: 'Enter', run: ({ state }) => followOperand(state, state.selection.main.head) }]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        // The first click can scroll the text, by focusing it or selecting a block, so the second may hit other text.
        if (event.detail !== 2) clickedPosition = view.posAtCoords(event);
        return (event.detail === 2 || event.ctrlKey || event.metaKey) && followOperand(view.state, clickedPosition);
      },
    }),
  ];
}

function findOperand({ doc }: EditorState, position: number): string | undefined {
  const { from, text } = doc.lineAt(position);
  const match = [...text.matchAll(getIrSyntax().operand)].findLast(({ index }) => from + index <= position);
  return match && position <= from + match.index + match[0].length ? match.slice(1).find(Boolean) : undefined;
}
