import { formatQuantity, markup, renderNote, type Content } from './markup.ts';

const HOT_FRACTION = 0.02;

export interface ExcerptRow {
  /** Of the function's samples. */
  fraction: number;
  label: string | null;
  code: string;
  location: string;
}

/** The hottest instructions of one function. */
export interface AssemblyExcerpt {
  name: string;
  /** Of the profile's samples. */
  fraction: number;
  instructionCount: number;
  /** Runs of consecutive instructions. */
  ranges: ExcerptRow[][];
}

export function renderHottestAssembly(excerpts: readonly AssemblyExcerpt[]): Content {
  return (
    excerpts.length > 0 && [
      markup`<h3>Hottest assembly</h3>`,
      renderNote(
        "Percentages are of each function's samples. A timer sample usually lands after the slow instruction.",
      ),
      excerpts.map(renderExcerpt),
    ]
  );
}

function renderExcerpt({ name, fraction, instructionCount, ranges }: AssemblyExcerpt): Content {
  const rows = ranges.flat();
  const shownFraction = rows.reduce((sum, row) => sum + row.fraction, 0);
  const bodies = ranges.map(
    (range) => markup`<tbody>${range.map((row, index) => renderRow(row, range[index - 1]))}</tbody>`,
  );
  return markup`<p><code>${name}</code> has ${formatPercent(fraction)} of the samples. These ${rows.length} of its ${formatQuantity(instructionCount, 'instruction')} have ${formatPercent(shownFraction)} of those.</p>
<table class="assembly"><thead><tr><th class="number">Samples</th><th>Label</th><th>Instruction</th><th>Source</th></tr></thead>${bodies}</table>`;
}

function renderRow({ fraction, label, code, location }: ExcerptRow, previousRow: ExcerptRow | undefined): Content {
  const samples = fraction > 0 && formatPercent(fraction);
  return markup`<tr class="${fraction >= HOT_FRACTION && 'hot'}"><td class="number">${samples}</td><td>${label}</td><td>${code}</td><td>${location !== previousRow?.location && location}</td></tr>`;
}

function formatPercent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}
