import type { Extension } from '@codemirror/state';
import { gutter, GutterMarker } from '@codemirror/view';
import { getHotnessColor } from '../../../shared/graph-style.ts';
import type { Weighted } from '../../../shared/graph.ts';
import { formatPercentage, formatShortCount } from '../../ui/format.ts';

/** Profile data for an inclusive line range. The count is displayed on line `from`. */
export interface LineCount extends Weighted {
  from: number;
  to: number;
}

/** The `fraction` of a function's time samples that were taken on `line`. */
export interface LineSample {
  line: number;
  fraction: number;
}

class CountMarker extends GutterMarker {
  readonly #hotness: number | null;
  readonly #text: string;
  readonly #unit: string;

  constructor(hotness: number | null, text: string, unit = 'executions') {
    super();
    this.#unit = unit;
    this.#hotness = hotness;
    this.#text = text;
  }

  override eq(other: CountMarker): boolean {
    return this.#hotness === other.#hotness && this.#text === other.#text;
  }

  override toDOM(): Node {
    const cell = document.createElement('span');
    cell.style.borderColor = `light-dark(${getHotnessColor(this.#hotness)}, ${getHotnessColor(this.#hotness, true)})`;
    cell.textContent = this.#text;
    if (this.#text) cell.title = `${this.#text} ${this.#unit}`;
    return cell;
  }
}

export function createCountGutter(ranges: readonly LineCount[]): Extension {
  const profiledRanges = ranges.filter(({ count }) => count !== null);
  if (profiledRanges.length === 0) return [];
  return gutter({
    class: 'cm-counts',
    initialSpacer: () => new CountMarker(null, ''),
    lineMarker(view, block) {
      const line = view.state.doc.lineAt(block.from).number;
      const range = profiledRanges.find(({ from, to }) => from <= line && line <= to);
      return range ? new CountMarker(range.hotness, line === range.from ? formatShortCount(range.count) : '') : null;
    },
  });
}

export function createSampleGutter(samples: readonly LineSample[]): Extension {
  if (samples.length === 0) return [];
  const fractions = new Map(samples.map(({ line, fraction }) => [line, fraction]));
  const maxFraction = samples.reduce((maximum, { fraction }) => Math.max(maximum, fraction), 0);
  return gutter({
    class: 'cm-counts cm-samples',
    initialSpacer: () => new CountMarker(null, ''),
    lineMarker(view, block) {
      const fraction = fractions.get(view.state.doc.lineAt(block.from).number);
      if (fraction === undefined) return null;
      const hotness = Math.sqrt(fraction / maxFraction);
      return new CountMarker(hotness, formatPercentage(fraction), "of the function's samples");
    },
  });
}
