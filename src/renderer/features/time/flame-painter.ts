import type { FlameBox, FlameGraph } from '../../../shared/api/time.ts';
import {
  fitFrameLabel,
  FLAME_TEXT_COLOR,
  getChangeColor,
  getFrameColor,
  MIN_SATURATED_CHANGE,
  NEUTRAL_COLOR,
} from '../../../shared/flame-style.ts';
import { computeChange } from './frame-text.ts';

export const ROW_HEIGHT = 19;
const LABEL_PADDING = 4;
const MATCH_COLOR = '#ffe14d';

export interface PaintOptions {
  width: number;
  height: number;
  /** The offset from the top of the canvas of the row at `depth`. */
  getRowTop(depth: number): number;
  isSearching: boolean;
  /** The nodes above this depth are ancestors of the zoomed node. */
  zoomedDepth: number;
  selectedNode: number | undefined;
}

/** Takes the font and the colour of outlines from the CSS of `canvas`. */
export function paintFlameGraph(canvas: HTMLCanvasElement, graph: FlameGraph, options: PaintOptions): void {
  const { width, height, getRowTop, isSearching, zoomedDepth, selectedNode } = options;
  const { font, color: outlineColor } = getComputedStyle(canvas);
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = font;
  context.textBaseline = 'middle';
  const characterWidth = context.measureText('m').width;
  const maxChange = graph.boxes.reduce(
    (max, box) => Math.max(max, Math.abs(computeChange(box, graph))),
    MIN_SATURATED_CHANGE,
  );
  const colors: string[] = [];
  const getFill = (box: FlameBox): string => {
    const { isMatch, category, name } = graph.functions[box.function];
    if (isMatch) return MATCH_COLOR;
    if (graph.baselineTotal !== null) return getChangeColor(computeChange(box, graph) / maxChange);
    return isSearching || box.node === 0 ? NEUTRAL_COLOR : (colors[box.function] ??= getFrameColor(category, name));
  };
  const outlinedBoxes: FlameBox[] = [];
  for (const box of graph.boxes) {
    const top = getRowTop(box.depth);
    if (top < -ROW_HEIGHT || top > height) continue;
    const [left, boxWidth] = [box.x * width, box.width * width];
    const { shortName, isSelected } = graph.functions[box.function];
    context.globalAlpha = box.depth < zoomedDepth ? 0.7 : 1;
    context.fillStyle = getFill(box);
    context.fillRect(left, top, Math.max(boxWidth - 1, 0.75), ROW_HEIGHT - 1);
    context.globalAlpha = 1;
    if (isSelected || box.node === selectedNode) outlinedBoxes.push(box);
    const label = fitFrameLabel(shortName, Math.floor((boxWidth - 2 * LABEL_PADDING) / characterWidth));
    if (label === '') continue;
    context.fillStyle = FLAME_TEXT_COLOR;
    context.fillText(label, left + LABEL_PADDING, top + ROW_HEIGHT / 2, boxWidth - LABEL_PADDING);
  }
  context.strokeStyle = outlineColor;
  for (const { node, x, width: fraction, depth } of outlinedBoxes) {
    context.lineWidth = node === selectedNode ? 2.5 : 1;
    context.strokeRect(x * width + 0.5, getRowTop(depth) + 0.5, Math.max(fraction * width - 2, 1), ROW_HEIGHT - 2);
  }
}
