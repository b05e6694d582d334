import path from 'node:path';
import type { Module } from '../core/ir/module.ts';
import { InputError } from '../core/errors.ts';
import type { ReportMeasurement } from '../report/content.ts';
import { buildReport, type ReportOptions } from '../services/build-report.ts';
import { readInput } from '../platform/files.ts';
import { computeIrDigest } from '../services/llvm/ir-digest.ts';
import type { StepResult } from '../services/optimize.ts';
import { runInterruptible } from './subprocess.ts';

export interface ReportFlags {
  output?: string;
  reportMeasurement?: string[];
  reportSource?: string[];
  reportTime?: string;
}

/** Builds the HTML report for this `optimize` invocation, with `process.argv` as the command that reproduces it. */
export async function buildCommandReport(
  input: Module,
  steps: StepResult[],
  { output, reportMeasurement = [], reportSource, reportTime }: ReportFlags,
  extras: Pick<ReportOptions, 'profileMatch' | 'recipe'>,
): Promise<string> {
  const revisions = [input, ...steps.map(({ after }) => after)];
  const digests = reportMeasurement.length > 0 ? await computeRevisionDigests(revisions, output) : [];
  return buildReport(input, steps, {
    ...extras,
    command: ['hotbench', ...process.argv.slice(2)],
    measurements: await Promise.all(reportMeasurement.map((file) => readMeasurement(file, digests))),
    sourcePaths: reportSource,
    time: reportTime === undefined ? undefined : await readReportTime(reportTime),
  });
}

async function readReportTime(file: string): Promise<ReportOptions['time']> {
  const { buildReportTime } = await import('../services/samples/report.ts');
  const { readTimeProfile } = await import('../services/samples/time-profile.ts');
  const { toBinarySources } = await import('../services/assembly/profiled-binaries.ts');
  return runInterruptible(async (context) => {
    const timeProfile = await readTimeProfile([file], {}, context);
    const description = `From the time profile ${path.basename(file)}.`;
    return buildReportTime(timeProfile.profile, toBinarySources(timeProfile), description, context);
  });
}

/** Returns the digests that identify each revision. Bitcode disassembles to other text, so it adds one to the last. */
async function computeRevisionDigests(revisions: readonly Module[], output?: string): Promise<string[][]> {
  const digests = revisions.map((module) => [computeIrDigest(module.write())]);
  if (output?.endsWith('.bc')) {
    const { prepareCode } = await import('../services/llvm/prepare.ts');
    const modules = await prepareCode(await readInput(output));
    digests[digests.length - 1].push(computeIrDigest(modules.map(({ bytes }) => bytes)));
  }
  return digests;
}

async function readMeasurement(file: string, digestsByRevision: readonly string[][]): Promise<ReportMeasurement> {
  // Imported on demand, because the schema library takes long to load.
  const { deserializeMeasurement, measurementJsonSchema } = await import('../core/benchmark/measurement-json.ts');
  const { parseJsonFile } = await import('../platform/json-file.ts');
  const hint = 'Pass the output of `hotbench measure INPUT OUTPUT --json` for the input and output of this command.';
  const json = parseJsonFile(await readInput(file), measurementJsonSchema, 'measurement', hint);
  const result = deserializeMeasurement(json);
  const findRevisions = (side: 'before' | 'after'): number[] => {
    const { name, sha256 } = result[side];
    if (sha256 === undefined) throw new InputError({ file, cause: 'the measurement does not identify its code', hint });
    const indexes = digestsByRevision.flatMap((digests, index) => (digests.includes(sha256) ? index : []));
    if (indexes.length > 0) return indexes;
    const cause = `the measurement is of other code: ${name} is neither the input nor a result of this command`;
    throw new InputError({ file, cause, hint });
  };
  // A step that changes nothing repeats a digest.
  return { beforeIndex: Math.min(...findRevisions('before')), afterIndex: Math.max(...findRevisions('after')), result };
}
