/** Selectors of the element to focus in a pane, in priority order. */
const FOCUS_SELECTORS = ['[data-primary]', '.cm-content', '[role=listbox]', '[role=tab][aria-selected=true]', 'input'];

/** Moves the focus to the next or previous pane, wrapping around. */
export function focusPane(distance: 1 | -1): void {
  const panes = [...document.querySelectorAll('[data-pane]')].filter((pane) => pane.checkVisibility());
  const currentIndex = panes.findIndex((pane) => pane.contains(document.activeElement));
  const pane = panes.at((Math.max(currentIndex, -Math.max(distance, 0)) + distance) % panes.length);
  if (pane) focusInside(pane);
}

export function focusInside(pane: Element): void {
  [...FOCUS_SELECTORS, 'button:enabled']
    .map((selector) => pane.querySelector<HTMLElement>(selector))
    .find(Boolean)
    ?.focus({ preventScroll: true });
}
