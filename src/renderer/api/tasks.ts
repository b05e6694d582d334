import { shallowReactive } from 'vue';
import type { Progress } from '../../shared/api/call.ts';
import type { CallOptions } from './client.ts';

/** A running operation. Pass it to `callApi` to receive the call's progress and to make the call cancellable. */
export interface Task extends Required<CallOptions> {
  id: number;
  /** Null for a query that is not listed separately in the status bar. */
  progress: Progress | null;
  cancel(): void;
}

/** The running tasks and queries, oldest first. */
export const runningTasks = shallowReactive(new Set<Task>());
let lastTaskId = 0;

/** Lists a new task in `runningTasks` until `action` settles. */
export async function trackTask<T>(label: string | null, action: (task: Task) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const task: Task = shallowReactive({
    id: ++lastTaskId,
    progress: label === null ? null : { label, fraction: null },
    signal: controller.signal,
    onProgress: (progress) => void (task.progress &&= progress),
    cancel: () => controller.abort(),
  });
  runningTasks.add(task);
  try {
    return await action(task);
  } finally {
    runningTasks.delete(task);
  }
}
