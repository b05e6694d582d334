import type { Progress, Reply } from '../../shared/api/call.ts';
import type { WorkbenchCallName } from '../../shared/api/index.ts';
import { getTempDirectoryPrefix } from '../platform/temp-directory.ts';

export interface WorkerCall {
  name: WorkbenchCallName;
  input: unknown;
}

/** A worker runs one call at a time, so the other messages refer to the latest `call`. */
export type ToWorker = ({ kind: 'call' } & WorkerCall) | { kind: 'cancel' | 'interrupt' | 'exit' };

export type FromWorker =
  | { kind: 'reply'; reply: Reply }
  | { kind: 'progress'; progress: Progress }
  /** While `isIntercepted`, a request to cancel is sent as `interrupt`, and the call continues. */
  | { kind: 'interception'; isIntercepted: boolean }
  | { kind: 'childStarted' | 'childEnded'; pid: number };

/** The file that marks the call in worker `pid` as cancelled. Synchronous code receives no messages, so it polls this. */
export function getCancelMarkerPath(pid: number): string {
  return `${getTempDirectoryPrefix(pid)}cancel`;
}
