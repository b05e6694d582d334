import type { Remark } from '../../shared/remark.ts';
import { serializeRemark, type RemarkJson } from './serializers/remark.ts';

type Cell = string | number | null | undefined;

const COLUMNS: Record<string, (remark: RemarkJson) => Cell> = {
  pass: (remark) => remark.pass,
  function: (remark) => remark.function,
  verdict: (remark) => remark.verdict,
  code: (remark) => remark.code,
  reason: (remark) => remark.reason,
  weight: (remark) => remark.weight,
  figure: (remark) => remark.figure,
  threshold: (remark) => remark.threshold,
  block: (remark) => remark.block,
  blocker: (remark) => remark.blocker,
  file: (remark) => remark.source?.file,
  line: (remark) => remark.source?.line,
  column: (remark) => remark.source?.column,
};

/** Formats `remarks` as CSV or LLVM remarks YAML according to the extension of `fileName`; the default is JSON. */
export function formatRemarksFile(fileName: string, remarks: readonly Remark[]): string {
  const json = remarks.map(serializeRemark);
  if (/\.csv$/i.test(fileName)) return formatRemarksCsv(json);
  if (/\.ya?ml$/i.test(fileName)) return json.map(formatYamlDocument).join('');
  return `${JSON.stringify(json, null, 2)}\n`;
}

function formatRemarksCsv(remarks: readonly RemarkJson[]): string {
  const rows = remarks.map((remark) => Object.values(COLUMNS).map((column) => formatCsvCell(column(remark))));
  return [Object.keys(COLUMNS), ...rows].map((row) => `${row.join(',')}\r\n`).join('');
}

function formatCsvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  // Prevent formula injection: spreadsheets evaluate these prefixes even inside double quotes.
  const text = /^(?:\s*[=+\-@]|[\t\r])/.test(cell) ? `'${cell}` : cell;
  return `"${text.replaceAll('"', '""')}"`;
}

function formatYamlDocument(remark: RemarkJson): string {
  const { source, weight, reason, figure, threshold, block, blocker } = remark;
  // LLVM's tools concatenate the argument values into one message.
  const details = Object.entries({ Figure: figure, Threshold: threshold, Block: block, Blocker: blocker })
    .filter(([, value]) => value !== undefined)
    .flatMap(([key, value]) => [`  - String: ' ${key}: '`, `  - ${key}: ${quoteYamlString(String(value))}`]);
  return [
    remark.verdict === 'applied' ? '--- !Passed' : '--- !Missed',
    `Pass: ${quoteYamlString(remark.pass)}`,
    `Name: ${quoteYamlString(remark.code)}`,
    source ? `DebugLoc: { File: ${quoteYamlString(source.file)}, Line: ${source.line}, Column: ${source.column} }` : [],
    // LLVM rejects a remark with an empty function name.
    `Function: ${quoteYamlString(remark.function || '(module)')}`,
    weight === null ? [] : `Hotness: ${clampHotness(weight)}`,
    'Args:',
    `  - String: ${quoteYamlString(reason)}`,
    details,
    '...\n',
  ]
    .flat()
    .join('\n');
}

/** LLVM parses `Hotness` as an unsigned 32-bit integer, and rejects the file on overflow. */
function clampHotness(weight: number): number {
  return Math.min(Math.max(weight, 0), 2 ** 32 - 1);
}

/** LLVM's parser strips only single quotes, but control characters require a double-quoted scalar. */
function quoteYamlString(text: string): string {
  return /\p{Cc}/u.test(text) ? JSON.stringify(text) : `'${text.replaceAll("'", "''")}'`;
}
