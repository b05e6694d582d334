import fs from 'node:fs';

/**
 * Returns a lower bound of the peak memory of `pid` and its descendants, or 0 if the system has no `/proc`: the greater
 * of one process's peak resident set and the tree's current proportional set, which counts a shared page once.
 */
export function readTreeMemoryBytes(pid: number): number {
  const pids = listProcessTree(pid);
  const peaks = pids.map((member) => readSizeField(`/proc/${member}/status`, /^VmHWM:\s*(\d+)/m));
  if (pids.length === 1) return peaks[0];
  const proportionalSetSizes = pids.map((member) => readSizeField(`/proc/${member}/smaps_rollup`, /^Pss:\s*(\d+)/m));
  return Math.max(
    ...peaks,
    proportionalSetSizes.reduce((sum, bytes) => sum + bytes),
  );
}

function listProcessTree(pid: number): number[] {
  const threads = readUnlessExited(() => fs.readdirSync(`/proc/${pid}/task`)) ?? [];
  const children = threads.flatMap(
    (thread) => readProcFile(`/proc/${pid}/task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(listProcessTree)];
}

function readSizeField(file: string, kibibytePattern: RegExp): number {
  return Number(kibibytePattern.exec(readProcFile(file))?.[1] ?? 0) * 1024;
}

function readProcFile(file: string): string {
  return readUnlessExited(() => fs.readFileSync(file, 'latin1')) ?? '';
}

/** A process can exit between any two reads of `/proc`. */
function readUnlessExited<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}
