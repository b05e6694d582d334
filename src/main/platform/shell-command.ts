import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { ProcessExit, ProcessOptions } from './process.ts';

/** How long to wait for output from a daemon that left the process group with our pipes open. */
const DRAIN_TIMEOUT_MS = 500;

/** SIGTERM comes first, so that make deletes its partial targets and an instrumented server writes its profile. */
const TERMINATE_GROUP_SCRIPT = `
kill -TERM "-$1" || exit 0
attempt=0
while [ $((attempt += 1)) -le 100 ]; do kill -0 "-$1" || exit 0; sleep 0.05; done
kill -KILL "-$1"`;

const cleanupShells = new WeakSet<ChildProcess>();

/** Whether `child` runs a cleanup script, in which case it must outlive this process. */
export function isCleanupShell(child: ChildProcess): boolean {
  return cleanupShells.has(child);
}

export interface CleanupScript {
  /** Runs the script now, and waits for it. */
  run(): Promise<void>;
  cancel(): Promise<void>;
}

/** Starts a shell that runs `script` on request, or as soon as this process ends for any reason, SIGKILL included. */
export function registerCleanupScript(script: string, args: readonly string[] = []): CleanupScript {
  // `setsid` moves the shell out of the process group that the app kills with a crashed or cancelled worker.
  const shell = spawn('setsid', ['--wait', 'sh', '-c', `read -r cancelled && exit 0\n${script}`, 'sh', ...args], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  cleanupShells.add(shell);
  const exited = once(shell, 'exit');
  const finish = async (input: string): Promise<void> => {
    if (!shell.stdin.writableEnded) shell.stdin.end(input);
    await exited;
  };
  return { run: () => finish(''), cancel: () => finish('\n') };
}

/** Runs `command` with `sh -c`. No process of its group outlives the call, even if `signal` aborts it. */
export async function runShellCommand(
  command: string,
  { directory, environment, signal, onOutput }: Omit<ProcessOptions, 'stdin' | 'argv0'>,
): Promise<ProcessExit> {
  signal?.throwIfAborted();
  const startTimeMs = performance.now();
  const child = spawn('sh', ['-c', command], {
    cwd: directory,
    env: { ...process.env, ...environment },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].on('data', (bytes) => onOutput?.({ stream, bytes }));
  await once(child, 'spawn');
  const [exited, closed] = [once(child, 'exit'), once(child, 'close')];
  const cleanup = registerCleanupScript(TERMINATE_GROUP_SCRIPT, [String(child.pid)]);
  const terminateGroup = (): void => void cleanup.run();
  signal?.addEventListener('abort', terminateGroup);
  if (signal?.aborted) terminateGroup();
  const [code, terminationSignal] = await exited;
  const seconds = (performance.now() - startTimeMs) / 1000;
  signal?.removeEventListener('abort', terminateGroup);
  await cleanup.run();
  await Promise.race([closed, setTimeout(DRAIN_TIMEOUT_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  signal?.throwIfAborted();
  return { status: terminationSignal ?? code, seconds };
}
