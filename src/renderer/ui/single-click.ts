import { useEventListener } from '@vueuse/core';

/**
 * Ignores the later clicks of a multi-click that starts or ends in a `data-single-click` element. After the first click
 * on a delete button, the next row's button or a confirmation button can be under the pointer.
 */
export function suppressRepeatedClicks(): void {
  let isSuppressing = false;
  const handleClick = (event: MouseEvent): void => {
    const isMarked = event.target instanceof Element && event.target.closest('[data-single-click]') !== null;
    const isRepeat = event.detail > 1;
    isSuppressing = isMarked || (isRepeat && isSuppressing);
    if (!isRepeat || !isSuppressing) return;
    event.preventDefault();
    event.stopPropagation();
  };
  useEventListener('click', handleClick, { capture: true });
}
