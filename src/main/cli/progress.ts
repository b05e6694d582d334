import fs from 'node:fs';
import type { Progress } from '../../shared/api/call.ts';

const BAR_WIDTH = 20;
const MIN_REDRAW_INTERVAL_MS = 100;
const ERASE_LINE = '\x1b[K';

let isTerminal: boolean | undefined;
let displayed: { label: string; timeMs: number } | null = null;

/** Shows `progress` on the current line of standard error, if that is a terminal. */
export function showProgress(progress: Progress): void {
  // Creating the stream for a pipe would load Node's networking modules.
  isTerminal ??= fs.fstatSync(2).isCharacterDevice() && process.stderr.isTTY === true;
  if (!isTerminal) return;
  const timeMs = performance.now();
  if (displayed?.label === progress.label && timeMs - displayed.timeMs < MIN_REDRAW_INTERVAL_MS) return;
  displayed = { label: progress.label, timeMs };
  process.stderr.write(`${ERASE_LINE}${formatProgress(progress, process.stderr.columns || 80)}\r`);
}

/** Must be called before any other output to the terminal. */
export function clearProgress(): void {
  if (displayed) process.stderr.write(ERASE_LINE);
  displayed = null;
}

/** Runs the synchronous `action` with a progress callback, and then clears the line. */
export function withProgress<T>(action: (progress: typeof showProgress) => T): T {
  try {
    return action(showProgress);
  } finally {
    clearProgress();
  }
}

/** The result is shorter than `columnCount`, because a wrapped line cannot be erased. */
export function formatProgress({ label, fraction }: Progress, columnCount: number): string {
  const prefix = fraction === null ? '' : `${formatBar(fraction)} `;
  return `${prefix}${label.replace(/\p{Cc}/gu, ' ')}`.slice(0, columnCount - 1);
}

function formatBar(fraction: number): string {
  const bar = '#'.repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
  return `[${bar}] ${String(Math.floor(fraction * 100)).padStart(3)}%`;
}
