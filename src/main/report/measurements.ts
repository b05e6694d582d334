import { join } from 'shlex';
import { describeVerification, sumAppliedEstimates } from '../../shared/cost-estimate.ts';
import { formatMachine } from '../../shared/machine.ts';
import { describeCoverage, type MeasuredProgram, type Workload } from '../../shared/measurement.ts';
import type { ReportContent, ReportMeasurement } from './content.ts';
import {
  formatQuantity,
  formatCount,
  renderOmissionNote,
  markup,
  renderNote,
  formatSignedPercent,
  renderTable,
  type Content,
} from './markup.ts';

const MAX_MEASUREMENTS = 50;
const DIGEST_PREFIX_LENGTH = 12;
const NOT_RECORDED = 'not recorded';

export interface Headline {
  title: string;
  /** Null if the final result was not measured against the input. */
  value: string | null;
  detail: string;
}

/** Summarizes every measurement of the input against the final result. Timings take precedence over counts. */
export function getMeasurementHeadline({ measurements, steps }: ReportContent): Headline {
  const endToEndMeasurements = measurements
    .filter(({ beforeIndex, afterIndex }) => beforeIndex === 0 && afterIndex === steps.length)
    .map(({ result }) => result);
  if (endToEndMeasurements.length === 0) {
    const detail = measurements.length === 0 ? 'no timing was supplied' : 'no timing of the result against the input';
    return { title: 'Run time', value: null, detail };
  }
  const timings = endToEndMeasurements.filter(({ metric }) => metric === 'time');
  const [title, selectedMeasurements] =
    timings.length > 0 ? ['Run time', timings] : ['Instructions executed', endToEndMeasurements];
  if (selectedMeasurements.length === 1) {
    const [{ ratio, result, interval }] = selectedMeasurements;
    return { title, value: formatSignedPercent(ratio), detail: `${result} (${formatRange(interval)})` };
  }
  const ratios = selectedMeasurements.map(({ ratio }) => ratio);
  const results = [...new Set(selectedMeasurements.map(({ result }) => result))].sort();
  const detail = `${selectedMeasurements.length} measurements: ${results.join(', ')}`;
  return { title, value: formatRange([Math.min(...ratios), Math.max(...ratios)]), detail };
}

export function renderMeasurementSection(report: ReportContent): Content {
  const { measurements, foreignMeasurementCount = 0 } = report;
  return [
    measurements.length === 0 && markup`<p>Nothing was measured. No value in this report is evidence of a speedup.</p>`,
    measurements.slice(0, MAX_MEASUREMENTS).map((measurement) => renderMeasurement(measurement, report.steps)),
    renderOmissionNote(measurements.length - MAX_MEASUREMENTS, 'measurement'),
    foreignMeasurementCount > 0 &&
      renderNote(`Omitted: ${formatQuantity(foreignMeasurementCount, 'measurement')} of code with another profile.`),
  ];
}

function renderMeasurement(
  { beforeIndex, afterIndex, result: measurement }: ReportMeasurement,
  steps: ReportContent['steps'],
): Content {
  const { before, after, result, metric, interval, confidence, roundCount, exitStatus } = measurement;
  const formatRevision = (index: number): string =>
    index === 0 ? 'the input' : index === steps.length ? `the result (step ${index})` : `step ${index}`;
  const createRows = (
    label: string,
    getValue: (program: MeasuredProgram) => number | null | undefined,
    format: (value: number) => string,
  ): string[][] => {
    const [first, second] = [before, after].map(getValue);
    return first && second ? [[label, format(first), format(second), formatSignedPercent(second / first)]] : [];
  };
  const rows = [
    ...createRows('Instructions executed, median', (program) => program.instructionCount, formatCount),
    ...createRows(
      'Wall time, median',
      (program) => (metric === 'time' ? program.medianSeconds : null),
      (seconds) => `${(seconds * 1000).toFixed(1)} ms`,
    ),
    ...createRows('Machine code, bytes', (program) => program.codeBytes, formatCount),
  ];
  const conditions = [
    ['Before', formatProgram(formatRevision(beforeIndex), before)],
    ['After', formatProgram(formatRevision(afterIndex), after)],
    ...(measurement.buildFlags?.length ? [['Build flags', join(measurement.buildFlags)]] : []),
    ['Workload', measurement.workload ? formatWorkload(measurement.workload) : NOT_RECORDED],
    ['Machine', measurement.machine ? formatMachine(measurement.machine) : NOT_RECORDED],
  ];
  const estimate = sumAppliedEstimates(steps.slice(beforeIndex, afterIndex).flatMap(({ remarks }) => remarks));
  const verification = estimate && describeVerification(estimate, measurement);
  const title = `${formatRevision(afterIndex)} against ${formatRevision(beforeIndex)}`;
  return [
    markup`<h3>${title[0].toUpperCase()}${title.slice(1)}: ${result}</h3>`,
    renderTable(['Metric', '#Before', '#After', '#Change'], rows),
    verification && markup`<p>${verification}</p>`,
    renderNote([
      `With ${confidence * 100}% confidence, the change in ${metric} is from ${formatRange(interval)}, after ${formatQuantity(roundCount, 'round')}. `,
      describeCoverage(measurement),
      exitStatus !== 0 && ` Both programs exited with status ${exitStatus}.`,
    ]),
    conditions.map(([label, text]) => renderNote(markup`<strong>${label}:</strong> ${text}`)),
  ];
}

function formatProgram(revision: string, { name, sha256 }: MeasuredProgram): string {
  return [revision, name, sha256 && `SHA-256 ${sha256.slice(0, DIGEST_PREFIX_LENGTH)}`].filter(Boolean).join(', ');
}

function formatWorkload({ args, inputBytes, environmentNames }: Workload): string {
  const parts = [
    join(['program', ...args]),
    inputBytes > 0 && `${formatQuantity(inputBytes, 'byte')} of standard input`,
    environmentNames.length > 0 && `with ${environmentNames.join(', ')} set`,
  ];
  return parts.filter(Boolean).join(', ');
}

function formatRange(ratios: readonly number[]): string {
  return ratios.map(formatSignedPercent).join(' to ');
}
