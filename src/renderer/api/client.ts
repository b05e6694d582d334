import { ref } from 'vue';
import type { Failure, Progress, Reply } from '../../shared/api/call.ts';
import type { Bridge, CallName, Input, Output } from '../../shared/api/index.ts';

export const bridge = (window as unknown as { hotbench: Bridge }).hotbench;

export interface CallOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

class CallError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

const optionsByCallId = new Map<string, CallOptions>();
bridge.on('progress', ({ id, progress }) => optionsByCallId.get(id)?.onProgress?.(progress));

export function toFailure(error: unknown): Failure {
  return error instanceof CallError ? error.failure : { kind: 'bug', message: String(error) };
}

/** Throws `CallError` on failure. Use `useQuery` for reads. For writes, pass the task of `runTask` as `options`. */
export async function callApi<Name extends CallName>(
  name: Name,
  input: Input<Name>,
  options: CallOptions = {},
): Promise<Output<Name>> {
  if (options.signal?.aborted) throw new CallError({ kind: 'cancelled', message: 'Cancelled.' });
  const id = crypto.randomUUID();
  const cancelCall = (): void => void bridge.call('cancel', { id });
  optionsByCallId.set(id, options);
  options.signal?.addEventListener('abort', cancelCall);
  try {
    // Vue's reactive proxies cannot be cloned for IPC.
    const reply: Reply<Output<Name>> = JSON.parse(await bridge.call(name, JSON.parse(JSON.stringify(input)), id));
    if (reply.ok) return reply.value;
    throw new CallError(reply.failure);
  } finally {
    optionsByCallId.delete(id);
    options.signal?.removeEventListener('abort', cancelCall);
  }
}

/** Incrementing this refetches every query. */
export const queryGeneration = ref(0);

/** Refetches all queries. Call after a change that affects their results but not their inputs, e.g. a profile switch. */
export function invalidateQueries(): void {
  queryGeneration.value++;
}
