import { defineStore } from 'pinia';
import { computed, shallowReactive } from 'vue';
import type { Failure } from '../../shared/api/call.ts';
import { toFailure, invalidateQueries } from '../api/client.ts';
import { trackTask, type Task } from '../api/tasks.ts';
import { useNotices } from './notices.ts';

/** At most one task runs for each lock. `edit` covers changes to existing modules: their steps and profiles. */
type Lock = 'edit' | 'import';

interface TaskOptions {
  /** Default: `edit`. With null, the task runs concurrently with any other. */
  lock?: Lock | null;
  /** Default: show a notice. */
  onFailure?(failure: Failure): void;
}

/** The tasks that the user started. */
export const useActivity = defineStore('activity', () => {
  const notices = useNotices();
  const locksByTask = shallowReactive(new Map<Task, Lock | null>());
  const findLockHolder = (lock: Lock): Task | undefined =>
    [...locksByTask].find(([, heldLock]) => heldLock === lock)?.[0];
  /** True while a task holds the `edit` lock. */
  const busy = computed(() => findLockHolder('edit') !== undefined);
  const isImporting = computed(() => findLockHolder('import') !== undefined);
  const hasTasks = computed(() => locksByTask.size > 0);

  const showFailure = ({ kind, message }: Failure): void =>
    notices.showNotice(kind === 'cancelled' ? 'info' : 'error', message);

  /** Runs `action` as a task with its own progress and Cancel button in the status bar. */
  async function runTask(
    label: string,
    action: (task: Task) => Promise<unknown>,
    { lock = 'edit', onFailure = showFailure }: TaskOptions = {},
  ): Promise<void> {
    const lockHolder = lock && findLockHolder(lock);
    if (lockHolder)
      return notices.showNotice(
        'info',
        `Another task is running: ${lockHolder.progress?.label}. Wait for it or cancel it.`,
      );
    await trackTask(label, async (task) => {
      locksByTask.set(task, lock);
      try {
        await action(task);
      } catch (error) {
        const failure = toFailure(error);
        onFailure(failure);
        // The task may have committed before its worker was killed.
        if (failure.kind !== 'input') invalidateQueries();
      } finally {
        locksByTask.delete(task);
      }
    });
  }

  return { busy, isImporting, hasTasks, runTask };
});
