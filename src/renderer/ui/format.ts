import type { FormatName } from '../../shared/pass-description.ts';
import { formatPlural } from '../../shared/plural.ts';
import type { SourceLocation } from '../../shared/remark.ts';

export const FORMAT_TITLES: Record<FormatName, string> = {
  llvm: 'LLVM IR',
  'llvm-partial': 'Partial LLVM IR (view only)',
  ion: 'SpiderMonkey Ion',
  hhvm: 'HHVM',
};

const UNKNOWN = '–';
const compactFormat = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const percentFormat = new Intl.NumberFormat('en', { style: 'percent', minimumFractionDigits: 1 });

export function formatShortCount(count: number | null): string {
  return count === null ? UNKNOWN : compactFormat.format(count);
}

export function formatFullCount(count: number | null): string {
  return count === null ? UNKNOWN : count.toLocaleString('en');
}

export function formatPercentage(fraction: number | null): string {
  if (fraction === null) return UNKNOWN;
  return fraction > 0 && fraction < 0.0005 ? '<0.1%' : percentFormat.format(fraction);
}

export function formatCountWithNoun(count: number, noun: string): string {
  return formatPlural(count, noun, formatFullCount(count));
}

export function getBaseName(file: string): string {
  return file.replace(/^.*[\\/]/, '');
}

export function formatSourceLocation({ file, line }: SourceLocation): string {
  return `${getBaseName(file)}:${line}`;
}

export function formatDateTime(milliseconds: number): string {
  return new Date(milliseconds).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
