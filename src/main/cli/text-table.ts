import { escapeControlCharacters } from './messages.ts';

/** Right-aligns every column except the last, which contains names of unbounded length. */
export function formatTextTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => rows.reduce((maxWidth, row) => Math.max(maxWidth, row[column].length), 0));
  const padCell = (cell: string, column: number): string =>
    column === widths.length - 1 ? escapeControlCharacters(cell) : cell.padStart(widths[column]);
  return rows.map((row) => `${row.map(padCell).join('  ')}\n`).join('');
}
