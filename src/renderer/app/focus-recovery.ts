import { useDebounceFn, useEventListener, useMutationObserver } from '@vueuse/core';
import { watch } from 'vue';
import { runningTasks } from '../api/tasks.ts';
import { focusInside } from './pane-focus.ts';

/**
 * The browser drops the focus when the focused control is disabled or removed. Once the running tasks have finished,
 * this returns it to that control, or else to its pane, or else to the main view.
 */
export function recoverLostFocus(): void {
  /** Null after a click on text or a background, which leaves the focus nowhere on purpose. */
  let lastFocus: { element: HTMLElement | null; pane: Element | null } | null = { element: null, pane: null };
  useEventListener('pointerdown', ({ target }) => (target as Element).closest('dialog') ?? (lastFocus = null), {
    capture: true,
  });
  useEventListener(
    ['focusin', 'click'],
    () => {
      const element = document.activeElement;
      if (element instanceof HTMLElement && element !== document.body && !element.closest('dialog'))
        lastFocus = { element, pane: element.closest('[data-pane]') };
    },
    { capture: true },
  );

  const recoverFocus = useDebounceFn(() => {
    const isLost = (): boolean =>
      document.activeElement === document.body || !!document.activeElement?.matches(':disabled');
    if (!lastFocus || !isLost() || runningTasks.size > 0 || document.querySelector('dialog[open]')) return;
    const { element, pane } = lastFocus;
    element?.focus({ preventScroll: true });
    const container = pane?.isConnected
      ? pane
      : (document.querySelector('[data-dock=centre]') ?? document.querySelector('main'));
    if (isLost() && container) focusInside(container);
  }, 0);
  useMutationObserver(document.body, () => void recoverFocus(), {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled'],
  });
  watch(
    () => runningTasks.size,
    () => void recoverFocus(),
  );
}
