/** Formats a column-aligned Markdown table. The first column is left-aligned; the numeric rest are right-aligned. */
export function formatMarkdownTable(headings: string[], rows: string[][]): string {
  const widths = headings.map((heading, columnIndex) =>
    rows.reduce((width, row) => Math.max(width, row[columnIndex].length), Math.max(heading.length, 3)),
  );
  const formatRow = (cells: string[]): string =>
    `| ${cells.map((cell, columnIndex) => (columnIndex === 0 ? cell.padEnd(widths[columnIndex]) : cell.padStart(widths[columnIndex]))).join(' | ')} |`;
  const separatorRow = widths.map((width, columnIndex) => (columnIndex === 0 ? '' : ':').padStart(width, '-'));
  return [headings, separatorRow, ...rows].map(formatRow).join('\n');
}

export const formatRatio = (value: number): string => `${value.toFixed(2)}x`;

export const formatMilliseconds = (seconds: number): string => `${Math.round(seconds * 1000).toLocaleString('en')} ms`;

export const formatMebibytes = (value: number): string => `${Math.round(value)} MiB`;
