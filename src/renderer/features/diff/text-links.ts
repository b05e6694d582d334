import type { Extension } from '@codemirror/state';
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import type { NewCallee } from '../../../shared/api/diffs.ts';

/** Decorates each reference to one of `callees` as a link. */
export function createFunctionLinks(callees: readonly NewCallee[], onFollow: (name: string) => void): Extension {
  const names = new Map(callees.map(({ symbol, name }) => [symbol, name]));
  const matcher = new MatchDecorator({
    regexp: /@(?:"[^"]*"|[-\w.$]+)/g,
    decoration: ([symbol]) => {
      const name = names.get(symbol);
      return name === undefined ? null : Decoration.mark({ class: 'link', attributes: { 'data-function': name } });
    },
  });
  const plugin = ViewPlugin.define(
    (view) => ({
      marks: matcher.createDeco(view),
      update(update: ViewUpdate) {
        this.marks = matcher.updateDeco(update, this.marks);
      },
    }),
    { decorations: ({ marks }) => marks },
  );
  // `mousedown` highlights the word and replaces its element, so no `click` event fires.
  const mousedown = ({ target, button }: MouseEvent): void => {
    const name = (target as Element).closest<HTMLElement>('[data-function]')?.dataset.function;
    if (name !== undefined && button === 0) onFollow(name);
  };
  return [plugin, EditorView.domEventHandlers({ mousedown })];
}
