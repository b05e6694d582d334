import type { TimingComparison } from '../../../shared/measurement.ts';

export interface Gate {
  /** The fraction of the baseline's time or instructions that must be saved. */
  minGain?: number;
  failOnRegression?: boolean;
}

/** Returns why `comparison` fails `gate`, or null. The whole interval must show a gain, which excludes noise. */
export function findGateFailure({ result, ratio, interval }: TimingComparison, gate: Gate): string | null {
  if (gate.failOnRegression && result === 'slower') return `a regression of ${formatPercent(ratio - 1)} was measured`;
  if (gate.minGain === undefined || (result === 'faster' && 1 - interval[1] >= gate.minGain)) return null;
  const range = `${formatPercent(1 - interval[1])} to ${formatPercent(1 - interval[0])}`;
  return `expected a gain of at least ${formatPercent(gate.minGain)}, measured ${range} (${result})`;
}

function formatPercent(fraction: number): string {
  return fraction.toLocaleString('en', { style: 'percent', minimumFractionDigits: 1, signDisplay: 'negative' });
}
