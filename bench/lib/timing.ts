import { spawnSync } from 'node:child_process';
import { BUILT_CLI } from '../../scripts/lib/paths.js';
import { USER_NODE_PATH } from '../../scripts/lib/launcher.ts';
import { computeMedian } from './statistics.ts';

export const GNU_TIME = '/usr/bin/time';

// Node can spend tens of milliseconds loading these certificates at startup, and no timed command uses the network.
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export interface Cost {
  seconds: number;
  peakMiB: number;
}

/** Returns the command line that runs the built CLI with `args`. Workspaces need a newer Node than the user may have. */
export function getHotbenchCommand(...args: string[]): string[] {
  return [args.includes('--workspace') ? process.execPath : USER_NODE_PATH, BUILT_CLI, ...args];
}

export function measureSeconds(action: () => unknown): number {
  const start = performance.now();
  action();
  return (performance.now() - start) / 1000;
}

export function timeProcess(command: string[]): Cost {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(GNU_TIME, ['-f', '\n%M', ...command], {
    stdio: ['ignore', 'ignore', 'pipe'],
    env: ENVIRONMENT,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${error?.message ?? stderr}`);
  return { seconds, peakMiB: Number(stderr.trimEnd().split('\n').at(-1)) / 1024 };
}

/**
 * Returns the median wall-clock time and peak RSS of each of `commands`, after one warm-up run unless `isWarm`.
 * The commands are interleaved, so that drift in machine speed affects them equally.
 */
export function timeProcesses(commands: string[][], roundCount: number, isWarm = false): Cost[] {
  if (!isWarm) commands.forEach(timeProcess);
  const samples = Array.from({ length: roundCount }, () => commands.map(timeProcess));
  return commands.map((_, index) => ({
    seconds: computeMedian(samples.map((round) => round[index].seconds)),
    peakMiB: computeMedian(samples.map((round) => round[index].peakMiB)),
  }));
}
