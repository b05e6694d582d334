import { killProcessGroup } from './process.ts';
import { removeTempDirectories } from './temp-directory.ts';

/** Kills `childPids` and removes the temporary directories of `pid`, a process that was killed during a task. */
export function cleanUpProcess(pid: number, childPids: Iterable<number>): void {
  for (const childPid of childPids) killProcessGroup(childPid);
  removeTempDirectories(pid);
}
