import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { DEFAULT_MEASURE_SECONDS } from '../../shared/measurement.ts';
import type { MeasuredProgram, Measurement, Metric } from '../../shared/measurement.ts';
import type { ProgramOptions } from '../../shared/program.ts';
import { MIN_ROUND_COUNT } from '../core/benchmark/schedule.ts';
import { compareSamples, computeMedian } from '../core/benchmark/statistics.ts';
import { InputError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { toFileError } from '../platform/files.ts';
import { ignoreInputError } from '../platform/process.ts';
import { readCodeSize } from '../toolchain/build.ts';
import { LAYOUT_COUNT } from '../toolchain/layouts.ts';
import { withToolchain, type Toolchain } from '../toolchain/toolchain.ts';
import { compareCandidates, runBenchmark, type Candidate } from './benchmark/benchmark.ts';
import { captureInput } from './benchmark/capture-input.ts';
import { createInstructionCounter, type CountInstructions } from './benchmark/count-instructions.ts';
import { describeMachine } from './benchmark/machine.ts';
import type { BenchmarkCommand } from './benchmark/run-command.ts';
import { buildLayouts, type BuiltProgram } from './llvm/build-layouts.ts';
import { toToolOptions, type TaskContext } from './task-context.ts';

const COUNTED_ROUND_COUNT = 4;
/** The environment and the lengths of paths change an instruction count by less than this fraction. */
const MIN_INSTRUCTION_EFFECT = 0.001;

/** The baseline and the optimized program: the textual IR modules of each, or the path of each executable. */
export type ProgramPair =
  | { modules: [before: readonly InputFile[], after: readonly InputFile[]] }
  | { executables: [before: string, after: string] };

export interface MeasureOptions extends ProgramOptions {
  metric?: Metric;
  /** Clang flags for both programs. */
  buildFlags?: string[];
  /** Base directory for relative paths in build and link flags. Default: the current directory. */
  buildDirectory?: string;
  /** Captured once and given to every run, unless `input` is set. */
  stdin?: Readable;
  /** The time budget, which applies once the minimum round count is reached. */
  maxSeconds?: number;
  /** Skips the output comparison, for a nondeterministic program. The exit status is still compared. */
  ignoreOutput?: boolean;
}

/** Compares the speed of two versions of a program. Throws `InputError` if they behave differently. */
export function measurePrograms(
  pair: ProgramPair,
  options: MeasureOptions = {},
  context: TaskContext = {},
): Promise<Measurement> {
  const { metric = 'time', args = [], directory, environment, ignoreOutput } = options;
  return withToolchain({ ...toToolOptions(context), buildDirectory: options.buildDirectory }, async (toolchain) => {
    const countInstructions =
      metric === 'instructions' &&
      (await createInstructionCounter(toolchain.createTempDirectory('counts'), context.signal));
    const programs = await preparePrograms(toolchain, pair, options);
    // A constant `argv0` keeps the output independent of the executable's path.
    const argv0 = 'executables' in pair ? programs[0].name : 'program';
    const baseCommand = { file: programs[0].executables[0], args, directory, environment, argv0 };
    const input = await prepareInput(toolchain, baseCommand, options);
    const candidates = programs.map(({ name, executables }) => {
      return { name, layouts: executables.map((file) => ({ command: { ...baseCommand, file, input } })) };
    });
    const limits = countInstructions
      ? { budgetSeconds: 0, minRoundCount: COUNTED_ROUND_COUNT }
      : { budgetSeconds: options.maxSeconds ?? DEFAULT_MEASURE_SECONDS, minRoundCount: MIN_ROUND_COUNT };
    const { timed, rejected, roundCount, exitStatus } = await runBenchmark(
      candidates,
      { ...limits, ignoreOutput },
      context,
    );
    if (rejected.length > 0) {
      const hint = 'Timing requires the same output and exit status from both.';
      throw new InputError({ cause: `the programs behave differently: ${rejected[0].mismatch}`, hint });
    }
    const counts = countInstructions
      ? await countRounds(candidates, countInstructions, exitStatus, context)
      : undefined;
    const [before, after] = programs.map(({ name, sha256, codeBytes }, side): MeasuredProgram => ({
      name,
      sha256,
      medianSeconds: timed[side].time.median,
      seconds: timed[side].seconds,
      instructionCount: counts && Math.round(computeMedian(counts[side])),
      codeBytes,
      peakMemoryBytes: timed[side].peakMemoryBytes ?? undefined,
    }));
    return {
      ...(counts
        ? compareSamples(counts[0], counts[1], 1, MIN_INSTRUCTION_EFFECT)
        : compareCandidates(timed[0], timed[1])),
      metric,
      roundCount,
      layoutCount: Math.min(timed[0].layoutCount, roundCount),
      exitStatus,
      before,
      after,
      buildFlags: options.buildFlags,
      workload: {
        args,
        inputBytes: input === undefined ? 0 : fs.statSync(input).size,
        environmentNames: Object.keys(environment ?? {}),
      },
      machine: describeMachine(),
    };
  });
}

async function preparePrograms(
  toolchain: Toolchain,
  pair: ProgramPair,
  options: MeasureOptions,
): Promise<BuiltProgram[]> {
  if ('executables' in pair) return Promise.all(pair.executables.map((file) => inspectExecutable(toolchain, file)));
  const isTimed = options.metric !== 'instructions';
  // Older versions of Valgrind cannot read clang's debug information, so it is stripped.
  const link = [...(options.linkFlags ?? []), ...(isTimed ? [] : ['-Wl,-S'])];
  return buildLayouts(toolchain, pair.modules, { compile: options.buildFlags ?? [], link }, isTimed ? LAYOUT_COUNT : 1);
}

async function inspectExecutable(toolchain: Toolchain, file: string): Promise<BuiltProgram> {
  const executable = path.resolve(file);
  const digest = createHash('sha256');
  for await (const chunk of fs.createReadStream(executable)) digest.update(chunk as Buffer);
  const codeBytes = await readCodeSize(toolchain, executable).catch(ignoreInputError);
  return { name: path.basename(file), sha256: digest.digest('hex'), codeBytes, executables: [executable] };
}

/** Returns the path of a regular file with the standard input of every run, if there is any. */
async function prepareInput(
  toolchain: Toolchain,
  command: BenchmarkCommand,
  { input, stdin }: MeasureOptions,
): Promise<string | undefined> {
  if (input !== undefined && isRegularFile(input)) return input;
  const stream = input === undefined ? stdin : fs.createReadStream(input);
  if (stream === undefined) return undefined;
  toolchain.options.progress?.('Reading the standard input');
  const file = toolchain.createTempPath('input');
  await captureInput(stream, file, command, toolchain.options.signal);
  return file;
}

function isRegularFile(file: string): boolean {
  try {
    return fs.statSync(file).isFile();
  } catch (error) {
    throw toFileError(error, file);
  }
}

/** Returns the instruction counts of each candidate, by round. */
async function countRounds(
  candidates: readonly Candidate[],
  countInstructions: CountInstructions,
  exitStatus: number,
  context: TaskContext,
): Promise<number[][]> {
  const counts = candidates.map((): number[] => []);
  for (let round = 0; round < COUNTED_ROUND_COUNT; round++) {
    context.progress?.({ label: 'Counting instructions', fraction: round / COUNTED_ROUND_COUNT });
    for (const [side, { layouts }] of candidates.entries())
      counts[side].push(await countInstructions(layouts[0].command, exitStatus));
  }
  return counts;
}
