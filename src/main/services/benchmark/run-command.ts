import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { toFileError } from '../../platform/files.ts';
import { readTreeMemoryBytes } from '../../platform/process-memory.ts';
import { runProcess, type ProcessExit, type ProcessOptions } from '../../platform/process.ts';

const MEMORY_SAMPLE_INTERVAL_MS = 5;

export interface BenchmarkCommand {
  file: string;
  args?: readonly string[];
  argv0?: string;
  directory?: string;
  /** Added to the inherited environment. */
  environment?: Record<string, string>;
  /** Path of the regular file that each run reads as stdin. Default: no input. */
  input?: string;
}

/** The exit status and wall time of one run, with digests of its output. */
export interface RunResult extends ProcessExit {
  stdout: string;
  stderr: string;
}

export async function runCommand(
  { file, args = [], argv0, directory, environment, input }: BenchmarkCommand,
  options: Pick<ProcessOptions, 'signal' | 'onSpawn'>,
): Promise<RunResult> {
  const digests = { stdout: createHash('sha1'), stderr: createHash('sha1') };
  const stdin = input === undefined ? undefined : openForReading(input);
  try {
    const exit = await runProcess(file, args, {
      ...options,
      argv0,
      directory,
      environment,
      stdin,
      onOutput: ({ stream, bytes }) => void digests[stream].update(bytes),
    });
    return { ...exit, stdout: digests.stdout.digest('hex'), stderr: digests.stderr.digest('hex') };
  } finally {
    if (stdin !== undefined) fs.closeSync(stdin);
  }
}

/** Sampling slows the command, so the result's `seconds` is not a valid timing. */
export async function runSamplingMemory(
  command: BenchmarkCommand,
  signal?: AbortSignal,
): Promise<RunResult & { peakMemoryBytes: number | null }> {
  let peakBytes = 0;
  let timer: NodeJS.Timeout | undefined;
  const onSpawn = (pid: number): void => {
    timer = setInterval(() => (peakBytes = Math.max(peakBytes, readTreeMemoryBytes(pid))), MEMORY_SAMPLE_INTERVAL_MS);
  };
  const result = await runCommand(command, { signal, onSpawn }).finally(() => clearInterval(timer));
  return { ...result, peakMemoryBytes: peakBytes || null };
}

function openForReading(file: string): number {
  try {
    return fs.openSync(file, 'r');
  } catch (error) {
    throw toFileError(error, file);
  }
}
