import { spawn, type ChildProcess } from 'node:child_process';
import path from 'node:path';
import { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import type { ProgramOutput } from '../../shared/program.ts';
import { InputError } from '../core/errors.ts';

export interface ProcessOptions {
  directory?: string;
  environment?: Record<string, string>;
  /** Bytes, a stream, or an open file descriptor. */
  stdin?: Uint8Array | Readable | number;
  argv0?: string;
  signal?: AbortSignal;
  onSpawn?(pid: number): void;
  onOutput?(output: ProgramOutput): void;
}

export interface ProcessExit {
  /** The exit status, or the name of the terminating signal. */
  status: number | NodeJS.Signals;
  seconds: number;
}

export interface ToolResult {
  stdout: Buffer;
  stderr: string;
}

const MAX_STDERR_LINES = 12;

/** Runs `file` without a shell. If `options.signal` aborts, kills its process group and rejects. */
export function runProcess(file: string, args: readonly string[], options: ProcessOptions = {}): Promise<ProcessExit> {
  const { stdin, signal, onOutput } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const createSpawnError = (error: unknown): InputError => {
      const directorySuffix = options.directory === undefined ? '' : ` in ${options.directory}`;
      const cause = `cannot start ${path.basename(file)}${directorySuffix} (${(error as Error).message})`;
      return new InputError({
        cause,
        hint: 'Check the arguments, and that the executable and the working directory exist.',
      });
    };
    const env = { ...process.env, ...options.environment };
    const startTimeMs = performance.now();
    let child: ChildProcess;
    try {
      child = spawn(file, args, {
        cwd: options.directory,
        env,
        argv0: options.argv0,
        // Start a new process group so that it can be killed as a unit, unless the child reads from the terminal.
        detached: signal !== undefined && !isTerminalInput(stdin) && process.platform !== 'win32',
        stdio: [typeof stdin === 'object' ? 'pipe' : (stdin ?? 'ignore'), 'pipe', 'pipe'],
      });
    } catch (error) {
      // `spawn` throws synchronously for a NUL in an argument, oversized arguments, or a `cwd` that is a file.
      throw createSpawnError(error);
    }
    if (child.pid) options.onSpawn?.(child.pid);
    const killChild = (): void => {
      if (child.pid) killProcessGroup(child.pid);
      child.kill('SIGKILL');
      // Descendants that left the process group may keep the pipes open.
      child.stdout?.destroy();
      child.stderr?.destroy();
    };
    signal?.addEventListener('abort', killChild);
    child.stdout?.on('data', (bytes: Buffer) => onOutput?.({ stream: 'stdout', bytes }));
    child.stderr?.on('data', (bytes: Buffer) => onOutput?.({ stream: 'stderr', bytes }));
    // Ignore EPIPE: a tool that rejects its input closes stdin and reports the error in its exit status.
    child.stdin?.on('error', () => {});
    if (stdin instanceof Readable && child.stdin) stdin.pipe(child.stdin);
    else child.stdin?.end(stdin);
    child.on('error', (error) => reject(createSpawnError(error)));
    child.on('close', (code, terminationSignal) => {
      signal?.removeEventListener('abort', killChild);
      if (signal?.aborted) reject(signal.reason);
      else resolve({ status: terminationSignal ?? code ?? 1, seconds: (performance.now() - startTimeMs) / 1000 });
    });
  });
}

/** Whether a child with `stdin` stays in this process group, and therefore receives the terminal's signals itself. */
export function isTerminalInput(stdin: ProcessOptions['stdin']): boolean {
  return stdin === 0 && isatty(0);
}

/** Sends `signalName` to the process group of `leaderPid`, a process started by `runProcess`. */
export function killProcessGroup(leaderPid: number, signalName: NodeJS.Signals = 'SIGKILL'): void {
  try {
    process.kill(process.platform === 'win32' ? leaderPid : -leaderPid, signalName);
  } catch {
    // The group has already exited.
  }
}

/** The diagnostic to report if a tool fails. The tool's stderr is appended to `hint`. */
export interface ToolFailure {
  file?: string;
  cause: string;
  hint: string;
}

/**
 * Runs `file` to completion and captures stderr, and stdout unless `onStdout` takes it.
 * Throws `InputError` unless it exits with status 0.
 */
export async function runTool(
  file: string,
  args: readonly string[],
  failure: ToolFailure,
  options: ProcessOptions & { onStdout?(bytes: Uint8Array): void } = {},
): Promise<ToolResult> {
  const chunks: Record<ProgramOutput['stream'], Uint8Array[]> = { stdout: [], stderr: [] };
  const onOutput = ({ stream, bytes }: ProgramOutput): void =>
    stream === 'stdout' && options.onStdout ? options.onStdout(bytes) : void chunks[stream].push(bytes);
  const { status } = await runProcess(file, args, { ...options, onOutput });
  const stderr = Buffer.concat(chunks.stderr).toString();
  if (status === 0) return { stdout: Buffer.concat(chunks.stdout), stderr };
  const detail = stderr.trim().split('\n', MAX_STDERR_LINES).join('\n') || formatExitStatus(status);
  throw new InputError({ ...failure, hint: `${failure.hint}\n${path.basename(file)}: ${detail}` });
}

export function formatExitStatus(status: ProcessExit['status']): string {
  return typeof status === 'number' ? `exit status ${status}` : `signal ${status}`;
}

/** `catch` handler for an attempt that has a fallback. Returns null for `InputError` and rethrows any other error. */
export function ignoreInputError(error: unknown): null {
  if (error instanceof InputError) return null;
  throw error;
}
