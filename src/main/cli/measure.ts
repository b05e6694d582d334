import { InvalidArgumentError, Option, type Command } from 'commander';
import { describeVerification, type CostEstimate } from '../../shared/cost-estimate.ts';
import { formatMachine } from '../../shared/machine.ts';
import { describeCoverage, METRICS, type Measurement, type Metric } from '../../shared/measurement.ts';
import { findGateFailure, type Gate } from '../core/benchmark/gate.ts';
import { InputError, UsageError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { isExecutable } from '../platform/executable.ts';
import { readInput, writeOutput } from '../platform/files.ts';
import { serializeEstimate } from '../report/serializers/remark.ts';
import type { ProgramPair } from '../services/measure.ts';
import type { TaskContext } from '../services/task-context.ts';
import { addCodeOptions, addProfileOptions, withTrustedFlags, type InputOptions } from './input.ts';
import { printWarning } from './messages.ts';
import { prepareModules } from './prepare-input.ts';
import { formatJson } from './serializers/json.ts';
import { formatTextTable } from './text-table.ts';
import {
  addProgramOptions,
  appendShellArguments,
  runInterruptible,
  toProgramOptions,
  type ProgramFlags,
} from './subprocess.ts';

type MeasureFlags = InputOptions & ProgramFlags & MeasurementFlags & { remarks?: string };

export interface MeasurementFlags extends Gate {
  metric: Metric;
  buildFlags?: string[];
  maxSeconds?: number;
  ignoreOutput?: boolean;
  json?: boolean;
}

export function addMeasureCommand(program: Command): void {
  const command = program
    .command('measure')
    .description('check that two versions of a program have identical output, and time them')
    .argument('<before>', 'LLVM IR, bitcode, a source file, compile_commands.json or an executable')
    .argument('<after>', 'the modified version of the program')
    .option('--remarks <file>', 'with --metric instructions: verify the estimate in the JSON of `optimize --remarks`');
  addCodeOptions(addProfileOptions(addProgramOptions(addMeasurementOptions(command)))).action(measureFiles);
}

export function addMeasurementOptions(command: Command): Command {
  return command
    .option('--build-flags <flags>', 'additional flags for clang, which builds both versions', appendShellArguments)
    .option('--max-seconds <n>', 'the time limit in seconds; at least ten rounds run (default: 120)', parseSeconds)
    .option('--ignore-output', 'compare only the exit status')
    .addOption(new Option('--metric <metric>', 'what to compare').choices(METRICS).default('time'))
    .option('--min-gain <fraction>', 'fail unless the whole interval shows this gain, such as 0.02 or 2%', parseGain)
    .option('--fail-on-regression', 'fail if the result is "slower"')
    .option('--json', 'write JSON');
}

async function measureFiles(before: string, after: string, args: string[], flags: MeasureFlags): Promise<void> {
  const { measurePrograms } = await import('../services/measure.ts');
  const { metric, buildFlags, maxSeconds, ignoreOutput } = flags;
  if (flags.remarks !== undefined && metric !== 'instructions')
    throw new UsageError('--remarks requires --metric instructions.');
  const { readRemarksEstimate } = await import('./remarks-input.ts');
  const estimate = flags.remarks === undefined ? null : await readRemarksEstimate(flags.remarks);
  if (flags.remarks !== undefined && !estimate) printWarning(`no applied remark in ${flags.remarks} has an estimate`);
  const usesStdin = flags.input === undefined && before !== '-' && after !== '-' && !process.stdin.isTTY;
  const options = { ...toProgramOptions(args, flags), metric, buildFlags, maxSeconds, ignoreOutput };
  const measurement = await runInterruptible(async (context) => {
    const pair = await loadPair(before, after, flags, context);
    return measurePrograms(
      pair,
      { ...options, stdin: usesStdin ? process.stdin : undefined },
      withTrustedFlags(context, flags),
    );
  });
  await printMeasurement(measurement, before, after, flags, estimate);
}

/** Throws `InputError` if `measurement` fails the gate in `flags`. */
export async function printMeasurement(
  measurement: Measurement,
  before: string,
  after: string,
  flags: MeasurementFlags,
  estimate: CostEstimate | null,
): Promise<void> {
  const { serializeMeasurement } = await import('../core/benchmark/measurement-json.ts');
  if (measurement.exitStatus !== 0) printWarning(`both programs exited with status ${measurement.exitStatus}`);
  const json = { ...serializeMeasurement(measurement), ...(estimate && { estimate: serializeEstimate(estimate) }) };
  writeOutput(undefined, flags.json ? formatJson(json) : formatMeasurement(measurement, estimate));
  const cause = findGateFailure(measurement, flags);
  if (cause !== null) throw new InputError({ file: after, cause, hint: `The baseline is ${before}.` });
}

async function loadPair(
  before: string,
  after: string,
  flags: MeasureFlags,
  context: TaskContext,
): Promise<ProgramPair> {
  const executables = [before, after].filter(isExecutable);
  if (executables.length === 2) {
    if (flags.buildFlags ?? flags.link ?? flags.cflags ?? flags.profile)
      throw new UsageError('--build-flags, --link, --cflags and --profile do not apply to executables.');
    return { executables: [before, after] };
  }
  const inputs = [await readInput(before), await readInput(after)];
  if (executables.length === 1) {
    const hint = 'Pass two executables, or two inputs to build in the same way.';
    throw new InputError({ file: executables[0], cause: 'only this version of the program is an executable', hint });
  }
  const loadModules = async (file: InputFile): Promise<InputFile[]> => prepareModules(file, flags, context);
  return { modules: [await loadModules(inputs[0]), await loadModules(inputs[1])] };
}

function formatMeasurement(measurement: Measurement, estimate: CostEstimate | null): string {
  const { result, metric, ratio, interval, confidence, roundCount, machine } = measurement;
  const rows = (['before', 'after'] as const).map((side) => {
    const { instructionCount, medianSeconds, codeBytes, name } = measurement[side];
    const median = instructionCount?.toString() ?? `${(medianSeconds * 1000).toFixed(1)} ms`;
    return [median, codeBytes === null ? 'unknown' : `${codeBytes} bytes`, `${side} (${name})`];
  });
  const table = formatTextTable([[metric === 'time' ? 'median' : 'instructions', 'code size', ''], ...rows]);
  const conditions = [machine && `Machine: ${formatMachine(machine)}`, describeCoverage(measurement)].join('\n');
  const times = `${ratio.toFixed(3)} times as`;
  const change = metric === 'time' ? `takes ${times} long` : `executes ${times} many instructions`;
  const intervalText = `${confidence * 100}% confidence interval ${interval.map((bound) => bound.toFixed(3)).join(' to ')}`;
  const verification = estimate && describeVerification(estimate, measurement);
  return `${table}${verification ? `${verification}\n` : ''}${conditions}\n${result}: after ${change} (${intervalText}, ${roundCount} rounds)\n`;
}

function parseSeconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Expected a positive number of seconds.');
  return Number(text);
}

function parseGain(text: string): number {
  const match = /^(\d*\.?\d+)(%?)$/.exec(text);
  const gain = Number(match?.[1]) / (match?.[2] ? 100 : 1);
  if (!(gain < 1))
    throw new InvalidArgumentError('Expected a fraction below 1, such as 0.02, or a percentage, such as 2%.');
  return gain;
}
