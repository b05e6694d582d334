import type { Measurement, Metric } from '../../../shared/measurement.ts';

const signedPercentFormat = new Intl.NumberFormat('en', {
  style: 'percent',
  minimumFractionDigits: 1,
  signDisplay: 'exceptZero',
});

export const RESULT_STYLES: Record<Measurement['result'], { title: string; color: string }> = {
  faster: { title: 'Faster', color: 'var(--good)' },
  slower: { title: 'Slower', color: 'var(--danger)' },
  'no measurable difference': { title: 'No measurable difference', color: 'var(--text)' },
};

export const METRIC_LABELS: Record<Metric, string> = { time: 'Wall time', instructions: 'Instructions' };

/** Formats `ratio`, after divided by before, as a signed percentage change. */
export function formatChange(ratio: number): string {
  return signedPercentFormat.format(ratio - 1).replace('-', '−');
}

export function formatInterval({ interval }: Measurement): string {
  return interval.map(formatChange).join(' to ');
}

export function formatSizeChange({ before, after }: Measurement): string {
  return before.codeBytes && after.codeBytes ? formatChange(after.codeBytes / before.codeBytes) : 'unknown';
}
