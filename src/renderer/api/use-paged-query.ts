import { computed, reactive, ref, watch } from 'vue';
import type { Page } from '../../shared/api/call.ts';
import type { CallName, Input, Output } from '../../shared/api/index.ts';
import { useQuery, type Query } from './use-query.ts';

/** Three pages are loaded: the page at the top of the viewport and both adjacent pages. */
const ROWS_PER_PAGE = 100;

type PagedCall = { [Name in CallName]: Output<Name> extends Page<unknown> ? Name : never }[CallName];
type RowOf<Name extends PagedCall> = Output<Name> extends Page<infer Row> ? Row : never;

export interface PagedQuery<Row> {
  query: Query<Page<Row>>;
  totalCount: number;
  /** Changes with the query's input, but not with the page offset. */
  identity: string;
  /** Returns undefined until the page that contains `index` is loaded. */
  getRow(index: number): Row | undefined;
  setFirstVisibleIndex(index: number): void;
}

/** Queries a list of any length, fetching only the rows near the viewport. It scrolls to the top when `getIdentity` changes. */
export function usePagedQuery<Name extends PagedCall>(
  name: Name,
  getInput: () => Omit<Input<Name>, 'offset' | 'limit'> | null,
  getIdentity: () => unknown = getInput,
): PagedQuery<RowOf<Name>> {
  const offset = ref(0);
  const identity = computed(() => JSON.stringify(getIdentity()));
  watch(identity, () => (offset.value = 0), { flush: 'sync' });
  const query = useQuery(name, () => {
    const filter = getInput();
    return filter && ({ ...filter, offset: offset.value, limit: 3 * ROWS_PER_PAGE } as Input<Name>);
  }) as Query<Page<RowOf<Name>>, { offset: number }>;

  return reactive({
    query,
    identity,
    totalCount: computed(() => query.data?.totalCount ?? 0),
    getRow: (index: number) => query.data?.rows[index - (query.request?.offset ?? 0)],
    setFirstVisibleIndex: (index: number) =>
      (offset.value = Math.max(0, Math.floor(index / ROWS_PER_PAGE) - 1) * ROWS_PER_PAGE),
  }) as PagedQuery<RowOf<Name>>;
}
