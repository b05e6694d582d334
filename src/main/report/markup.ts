import { formatPlural } from '../../shared/plural.ts';
import { truncateEnd } from '../core/view/captions.ts';
import { escapeMarkup } from '../core/view/svg.ts';

/** Interpolated strings are truncated to this many characters. */
const MAX_TEXT_LENGTH = 400;

/** HTML that is already escaped. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | null | undefined | Content[];

/** A template tag that truncates and escapes each of `values` unless it is a `Markup`. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + renderContent(values[index])).join(''));
}

function renderContent(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(renderContent).join('');
  return escapeMarkup(truncateEnd(String(content === false ? '' : (content ?? '')), MAX_TEXT_LENGTH));
}

/** A heading that starts with `#` marks a numeric column. */
export function renderTable(headings: string[], rows: Content[][]): Markup {
  const columnClasses = headings.map((heading) => (heading.startsWith('#') ? 'number' : 'text'));
  const headerCells = headings.map(
    (heading, column) => markup`<th class="${columnClasses[column]}">${heading.replace(/^#/, '')}</th>`,
  );
  const bodyRows = rows.map(
    (row) => markup`<tr>${row.map((cell, column) => markup`<td class="${columnClasses[column]}">${cell}</td>`)}</tr>`,
  );
  return markup`<table><thead><tr>${headerCells}</tr></thead><tbody>${bodyRows}</tbody></table>`;
}

export function renderNote(content: Content): Markup {
  return markup`<p class="note">${content}</p>`;
}

export function renderOmissionNote(count: number, noun: string, hint = ''): Content {
  return count > 0 && renderNote(`Omitted: ${formatQuantity(count, noun)}. ${hint}`);
}

export function formatCount(count: number | null): string {
  return count?.toLocaleString('en') ?? '–';
}

export function formatQuantity(count: number, noun: string): string {
  return formatPlural(count, noun, formatCount(count));
}

export function formatSignedPercent(ratio: number): string {
  const style = { style: 'percent', minimumFractionDigits: 1, signDisplay: 'exceptZero' } as const;
  return Number.isFinite(ratio) ? (ratio - 1).toLocaleString('en', style).replace('-', '−') : '–';
}
