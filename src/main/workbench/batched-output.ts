import type { Progress } from '../../shared/api/call.ts';
import type { TaskContext } from '../services/task-context.ts';

const OUTPUT_INTERVAL_MS = 100;
/** Only this many trailing characters of each batch are sent to the renderer. */
const MAX_OUTPUT_CHARACTERS = 20_000;

/** Forwards the `output` of progress reports in batches, so that a high output rate cannot overload the renderer. */
export async function runWithBatchedOutput<T>(
  context: TaskContext,
  task: (batchingContext: TaskContext) => Promise<T>,
): Promise<T> {
  let batch: Progress | null = null;
  const flushBatch = (): void => {
    if (batch) context.progress?.(batch);
    batch = null;
  };
  const reportProgress = (progress: Progress): void => {
    if (progress.output !== undefined) {
      batch = { ...progress, output: ((batch?.output ?? '') + progress.output).slice(-MAX_OUTPUT_CHARACTERS) };
      return;
    }
    flushBatch();
    context.progress?.(progress);
  };
  const timer = setInterval(flushBatch, OUTPUT_INTERVAL_MS);
  try {
    // Inherits from `context`, whose `signal` may be a getter.
    return await task(Object.assign(Object.create(context), { progress: reportProgress }));
  } finally {
    clearInterval(timer);
    flushBatch();
  }
}
