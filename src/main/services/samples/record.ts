import path from 'node:path';
import { join } from 'shlex';
import { InputError } from '../../core/errors.ts';
import { formatExitStatus, type ProcessExit, type ProcessOptions } from '../../platform/process.ts';
import { runShellCommand } from '../../platform/shell-command.ts';
import { withTempDirectory } from '../../platform/temp-directory.ts';
import { findRecorder } from '../../toolchain/perf.ts';
import type { TaskContext } from '../task-context.ts';
import { readTimeProfile, type TimeProfile } from './time-profile.ts';

export interface SamplingOptions {
  /** The user's program: the binaries that run, or their copies with symbols. Any other code is a library's. */
  ownBinaries: string[];
  /** The approximate duration of the run, which determines the sampling frequency. */
  expectedSeconds: number;
}

export type SamplingResult =
  | { kind: 'sampled'; timeProfile: TimeProfile; warnings: string[] }
  /** `reason` is one or more sentences. */
  | { kind: 'unavailable'; reason: string };

/** Runs the shell command `command` once under perf. Does not run it if perf is absent or not permitted. */
export function sampleShellCommand(
  command: string,
  options: SamplingOptions & Pick<ProcessOptions, 'directory' | 'environment'>,
  context: TaskContext = {},
): Promise<SamplingResult> {
  const { directory, environment } = options;
  return sampleProcess(options, context, async (perfCommand) => {
    const commandLine = `exec ${join([...perfCommand, 'sh', '-c', command])}`;
    const { status } = await runShellCommand(commandLine, { directory, environment, signal: context.signal });
    if (status !== 0) throw createExitError(status);
  });
}

/** `runPerf` must run `perfCommand`, followed by the program and its arguments. */
export function sampleProcess(
  { ownBinaries, expectedSeconds }: SamplingOptions,
  { signal }: TaskContext,
  runPerf: (perfCommand: string[]) => Promise<void>,
): Promise<SamplingResult> {
  return withTempDirectory(async (directory) => {
    const outputPath = path.join(directory, 'perf.data');
    const recorder = await findRecorder(outputPath, expectedSeconds, signal);
    if (recorder.reason !== undefined) return { kind: 'unavailable', reason: recorder.reason };
    try {
      await runPerf(recorder.commandLine);
      const warnings: string[] = [];
      const warn = (message: string): number => warnings.push(message.replace(`${outputPath}: `, ''));
      const timeProfile = await readTimeProfile(
        [outputPath],
        { ownBinaries, keepsMangledNames: true },
        { signal, warn },
      );
      return { kind: 'sampled', timeProfile, warnings };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { cause, hint } = error.diagnostic;
      return { kind: 'unavailable', reason: `Under perf, ${cause}. ${hint}` };
    }
  });
}

export function createExitError(status: ProcessExit['status']): InputError {
  const hint = 'Check that it can run more than once.';
  return new InputError({ cause: `the command failed with ${formatExitStatus(status)}`, hint });
}
