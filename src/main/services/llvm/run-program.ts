import fs from 'node:fs';
import type { ProgramOptions } from '../../../shared/program.ts';
import type { TaskContext } from '../task-context.ts';
import {
  killProcessGroup,
  isTerminalInput,
  runProcess,
  type ProcessExit,
  type ProcessOptions,
} from '../../platform/process.ts';
import { toFileError } from '../../platform/files.ts';

export interface RunOptions
  extends Pick<ProcessOptions, 'signal' | 'onOutput' | 'stdin'>, Pick<TaskContext, 'interceptInterrupt'> {}

export interface ProgramExit extends ProcessExit {
  /** Whether the user interrupted the program. */
  wasInterrupted: boolean;
}

/** The time that an interrupted program has to exit, before SIGTERM and again before SIGKILL. */
const STOP_TIMEOUT_MS = 10_000;

/**
 * Runs `executable` with the user's options, and passes the user's first interrupt on to it. `argv0` is constant, so
 * that its behavior is independent of its path.
 */
export async function runProgram(
  executable: string,
  { args = [], input, directory, environment }: ProgramOptions,
  { signal, onOutput, interceptInterrupt, ...options }: RunOptions,
): Promise<ProgramExit> {
  const inputDescriptor = input === undefined ? undefined : openForReading(input);
  const stdin = inputDescriptor ?? options.stdin;
  let stopTimers: NodeJS.Timeout[] = [];
  const onSpawn = (pid: number): void =>
    interceptInterrupt?.((signalName) => {
      const sendSignal = (name: NodeJS.Signals): void => {
        if (!isTerminalInput(stdin)) killProcessGroup(pid, name);
        // The terminal has already sent its SIGINT to the program.
        else if (name !== 'SIGINT') signalProcess(pid, name);
      };
      sendSignal(signalName);
      stopTimers = [
        setTimeout(sendSignal, STOP_TIMEOUT_MS, 'SIGTERM'),
        setTimeout(sendSignal, 2 * STOP_TIMEOUT_MS, 'SIGKILL'),
      ];
    });
  try {
    const processOptions = { signal, onOutput, onSpawn, directory, environment, stdin, argv0: 'program' };
    const exit = await runProcess(executable, args, processOptions);
    return { ...exit, wasInterrupted: stopTimers.length > 0 };
  } finally {
    interceptInterrupt?.(null);
    stopTimers.forEach(clearTimeout);
    if (inputDescriptor !== undefined) fs.closeSync(inputDescriptor);
  }
}

function signalProcess(pid: number, signalName: NodeJS.Signals): void {
  try {
    process.kill(pid, signalName);
  } catch {
    // The process has exited, and a descendant holds its pipes open.
  }
}

function openForReading(file: string): number {
  try {
    return fs.openSync(file, 'r');
  } catch (error) {
    throw toFileError(error, file);
  }
}
