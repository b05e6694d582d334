import type { PassTiming } from '../../shared/pass-description.ts';
import type { InstrumentationOptions } from '../core/pass/instrumentation.ts';
import { escapeControlCharacters } from './messages.ts';
import { formatTextTable } from './text-table.ts';
import { clearProgress } from './progress.ts';

export interface PassDiagnosticFlags {
  timePasses?: boolean;
  verifyEach?: boolean;
  printAfter?: string;
}

/** Returns instrumentation that writes to standard error, since standard output may receive the module. */
export function createInstrumentation({
  timePasses,
  verifyEach,
  printAfter,
}: PassDiagnosticFlags): InstrumentationOptions {
  return {
    verifyEach,
    printAfter: printAfter === undefined ? undefined : { passName: printAfter, print: printFunction },
    onTimings: timePasses ? printTimings : undefined,
  };
}

function printFunction(passName: string, functionName: string, text: string): void {
  const dump = `; *** IR dump after ${passName} on ${functionName} ***\n${text}\n`;
  clearProgress();
  process.stderr.write(dump.replace(/[^\n\t]+/g, escapeControlCharacters));
}

function printTimings(timings: PassTiming[]): void {
  const total = { name: 'Total', milliseconds: timings.reduce((sum, { milliseconds }) => sum + milliseconds, 0) };
  const rows = [...timings.toSorted((a, b) => b.milliseconds - a.milliseconds), total].map(({ name, milliseconds }) => [
    milliseconds.toFixed(1),
    `${((100 * milliseconds) / total.milliseconds || 0).toFixed(1)}%`,
    name,
  ]);
  clearProgress();
  process.stderr.write(formatTextTable([['Wall ms', 'Percent', 'Pass'], ...rows]));
}
