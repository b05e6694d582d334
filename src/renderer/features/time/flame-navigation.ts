import type { FlameBox } from '../../../shared/api/time.ts';

export type Direction = 'parent' | 'child' | 'left' | 'right';

/** `boxes` are in preorder. The child is the widest one. */
export function findAdjacentBox(boxes: FlameBox[], index: number, direction: Direction): FlameBox | undefined {
  const { depth } = boxes[index];
  const [before, after] = [boxes.slice(0, index), boxes.slice(index + 1)];
  if (direction === 'parent') return before.findLast((box) => box.depth < depth);
  if (direction === 'left') return before.findLast((box) => box.depth === depth);
  if (direction === 'right') return after.find((box) => box.depth === depth);
  const end = after.findIndex((box) => box.depth <= depth);
  return after
    .slice(0, end < 0 ? undefined : end)
    .filter((box) => box.depth === depth + 1)
    .sort((a, b) => b.width - a.width)
    .at(0);
}
