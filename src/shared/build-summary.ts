import { BUILD_OPTIONS } from './build-options.ts';
import { formatMachine } from './machine.ts';
import type { TimingComparison } from './measurement.ts';
import { formatPlural } from './plural.ts';
import {
  VARIANT_TITLES,
  type ArtifactResult,
  type BuildComparison,
  type BuildResult,
  type BuildVariant,
  type VariantMeasurement,
} from './project.ts';

const BASELINE_PHRASES: Record<BuildVariant, string> = {
  plain: "the project's own flags",
  'pgo-lto': 'standard profile-guided optimization (PGO with LTO)',
  hotbench: "Hotbench's choices",
};

/** A wider interval says nothing of either build. */
const MAX_USEFUL_INTERVAL_FACTOR = 2;

export const COMPARISON_HEADINGS = ['Build', 'Median time', 'Interval', 'Against own flags', 'Code', 'Peak memory'];

/** Summarizes a build's result. A statistically insignificant difference is not reported as a gain. */
export function summarizeBuild({ comparison, installedVariant }: BuildResult): string[] {
  if (!comparison) return ['The optimized build was not timed, so nothing is known of its speed.'];
  const installedMeasurement = comparison.variants.find(({ variant }) => variant === installedVariant);
  const sentences = (installedMeasurement?.comparisons ?? []).map(
    ({ baseline, ...timing }) => `The optimized program ${describeTiming(timing)} with ${BASELINE_PHRASES[baseline]}.`,
  );
  if (installedVariant === 'hotbench') return sentences;
  const bestComparison = comparison.variants.find(({ variant }) => variant === 'hotbench')?.comparisons.at(-1);
  return [
    ...sentences,
    ...(bestComparison ? [`Hotbench's best build ${describeTiming(bestComparison)} with PGO and LTO.`] : []),
    `The tree holds the build with ${BASELINE_PHRASES[installedVariant]}, because nothing that Hotbench tried proved both faster and correct.`,
  ];
}

/** Names what the installed binaries need at run time, beyond what the project's own build needs. */
export function describeRequirements({ installedVariant, options }: BuildResult): string[] {
  const requirements =
    installedVariant === 'hotbench' ? options.flatMap((option) => BUILD_OPTIONS[option].requirement ?? []) : [];
  return requirements.map((requirement) => `The optimized program needs ${requirement}.`);
}

export function describeCheck({ commands }: BuildResult): string {
  return commands.check === undefined
    ? "The project's tests were not run."
    : "The optimized program passes the project's tests.";
}

export function describeMethod({ variants, machine, roundCount, isOutputCompared }: BuildComparison): string {
  const confidence = variants.at(-1)?.comparisons.at(0)?.confidence ?? NaN;
  return [
    `Measured over ${formatPlural(roundCount, 'round')} on ${formatMachine(machine)}.`,
    `The intervals have ${confidence * 100}% confidence, and cover both noise and code layout.`,
    isOutputCompared
      ? 'Every build gave the same output.'
      : "The workload's output varies by itself, so only its exit status was compared.",
  ].join(' ');
}

/** The cells under `COMPARISON_HEADINGS`. */
export function formatComparisonRow({
  variant,
  medianSeconds,
  intervalSeconds,
  comparisons,
  codeBytes,
  peakMemoryBytes,
}: VariantMeasurement): string[] {
  const plainComparison = comparisons.find(({ baseline }) => baseline === 'plain');
  return [
    VARIANT_TITLES[variant],
    formatDuration(medianSeconds),
    intervalSeconds.map(formatDuration).join(' to '),
    plainComparison
      ? `${formatChange(plainComparison.ratio)} (${plainComparison.interval.map(formatChange).join(' to ')})`
      : '–',
    formatBytes(codeBytes),
    peakMemoryBytes === null ? '–' : formatBytes(peakMemoryBytes),
  ];
}

export function describeArtifact({ status, trainedUnitCount, unitCount, lto, appliedCount }: ArtifactResult): string {
  if (status === 'not-trained') return 'built normally, because the profiled workload did not run it';
  if (status === 'failed') return 'built normally, because it could not be optimized';
  const units = `${trainedUnitCount} of ${formatPlural(unitCount, 'unit')}`;
  return `${units} optimized ${lto === 'thin' ? 'with ThinLTO' : 'as one module'}, ${formatPlural(appliedCount, 'transformation')} applied`;
}

function describeTiming({ result, ratio, interval }: TimingComparison): string {
  if (result === 'no measurable difference' && interval[1] / interval[0] > MAX_USEFUL_INTERVAL_FACTOR)
    return 'needs a larger budget or a quieter machine to be compared with the build';
  const range = interval.map(formatChange).join(' to ');
  if (result === 'no measurable difference') return `shows no measurable difference in time (${range}) from the build`;
  return `takes ${Math.abs((ratio - 1) * 100).toFixed(1)}% ${ratio < 1 ? 'less' : 'more'} time (${range}) than`;
}

export function formatChange(ratio: number): string {
  return `${ratio < 1 ? '−' : '+'}${Math.abs((ratio - 1) * 100).toFixed(1)}%`;
}

function formatDuration(seconds: number): string {
  return seconds < 1 ? `${(seconds * 1000).toPrecision(3)} ms` : `${seconds.toFixed(2)} s`;
}

export function formatBytes(bytes: number): string {
  return bytes < 2 ** 20 ? `${(bytes / 2 ** 10).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}
