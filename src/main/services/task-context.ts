import type { Progress } from '../../shared/api/call.ts';
import type { ToolOptions } from '../toolchain/toolchain.ts';

export type InterruptHandler = (signalName: NodeJS.Signals) => void;

/** The callbacks and abort signal that a caller passes to a service. */
export interface TaskContext {
  progress?(progress: Progress): void;
  /** Receives a `message` about input that was skipped or recovered. */
  warn?(message: string): void;
  /** Forwarded to child processes, so that cancellation also kills them. */
  signal?: AbortSignal;
  /** Makes the user's next Ctrl-C or Stop call `handler` instead of aborting `signal`. Null restores the default. */
  interceptInterrupt?(handler: InterruptHandler | null): void;
  /** Runs `action` so that Ctrl-C can terminate it. See `runBlocking`. */
  runTerminable?<T>(action: () => T): Promise<T>;
  trustedFlags?: ToolOptions['trustedFlags'];
}

export function toToolOptions(context: TaskContext): ToolOptions {
  return {
    signal: context.signal,
    warn: context.warn,
    trustedFlags: context.trustedFlags,
    progress: (label, fraction) => context.progress?.({ label, fraction: fraction ?? null }),
  };
}

/** For synchronous work: returns a context whose `progress` throws once `context.signal` is aborted. */
export function withCancellationPoints(context: TaskContext): TaskContext {
  return {
    ...context,
    progress(progress) {
      context.signal?.throwIfAborted();
      context.progress?.(progress);
    },
  };
}

/**
 * Runs a long synchronous `action`. Ctrl-C may terminate it at any point, without running its `finally` blocks, and
 * the process then exits after the caller's cleanup.
 */
export async function runBlocking<T>(context: TaskContext, action: () => T): Promise<T> {
  return context.runTerminable ? context.runTerminable(action) : action();
}
