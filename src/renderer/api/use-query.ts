import { onScopeDispose, shallowReactive, shallowRef, watch } from 'vue';
import type { Failure, Progress } from '../../shared/api/call.ts';
import type { CallName, Input, Output } from '../../shared/api/index.ts';
import { getQueueName } from '../../shared/api/queues.ts';
import { callApi, toFailure, queryGeneration } from './client.ts';
import { trackTask, type Task } from './tasks.ts';

export interface Query<Data, Request = unknown> {
  /** Retains the previous response until the next arrives, so that views do not flicker. */
  data: Data | undefined;
  /** The input that produced `data`. */
  request: Request | undefined;
  failure: Failure | null;
  loading: boolean;
  /** Progress of the request in flight, if the query has a `label`. */
  progress: Progress | null;
  retry(): void;
}

/**
 * Invokes the API call `name` whenever `getInput()` changes. A null input disables the query.
 * At most one request is in flight, so rapid input changes do not queue requests.
 * A query with a `label` is listed in the status bar as a task.
 */
export function useQuery<Name extends CallName>(
  name: Name,
  getInput: () => Input<Name> | null,
  label: string | null = null,
): Query<Output<Name>, Input<Name>> {
  /** The request in flight, if it runs outside the query worker. It is cancelled when its result is not needed. */
  const backgroundTask = shallowRef<Task | null>(null);
  let isDisposed = false;
  /** True if the input changed after the request in flight was sent. */
  let isStale = false;
  const getCacheKey = (): string => JSON.stringify([queryGeneration.value, getInput()]);
  const query: Query<Output<Name>, Input<Name>> = shallowReactive({
    data: undefined,
    request: undefined,
    failure: null,
    loading: false,
    get progress() {
      return backgroundTask.value?.progress ?? null;
    },
    retry: () => void loadData(),
  });

  async function fetchResponse(request: Input<Name> | null): Promise<Partial<typeof query>> {
    const emptyState = { data: undefined, request: undefined, failure: null };
    try {
      if (!request) return emptyState;
      const data = await trackTask(label, (task) => {
        if (getQueueName(name, request) !== 'query') backgroundTask.value = task;
        return callApi(name, request, task);
      });
      return { data, request, failure: null };
    } catch (error) {
      return { ...emptyState, failure: toFailure(error) };
    } finally {
      backgroundTask.value = null;
    }
  }

  async function loadData(): Promise<void> {
    if (query.loading || isDisposed) return;
    isStale = false;
    query.loading = true;
    const requestKey = getCacheKey();
    const response = await fetchResponse(getInput());
    query.loading = false;
    if (!isStale && requestKey === getCacheKey()) Object.assign(query, response);
    else void loadData();
  }

  // Not on `queryGeneration`: the worker caches the result, so the refetch reuses the work in flight.
  watch(
    () => JSON.stringify(getInput()),
    (_input, _previous, onCleanup) => onCleanup(() => backgroundTask.value?.cancel()),
    { immediate: true },
  );
  watch(
    getCacheKey,
    () => {
      isStale = true;
      void loadData();
    },
    { immediate: true },
  );
  onScopeDispose(() => (isDisposed = true));
  return query;
}
