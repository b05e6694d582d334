import { computed, type ComputedRef } from 'vue';
import type { Version } from '../../../shared/api/diffs.ts';
import { useQuery, type Query } from '../../api/use-query.ts';

/** Compiles the modules of `getVersions()`. Query their assembly only while `isDone`. */
export function useCompilation(getVersions: () => Version[] | null): {
  query: Query<true>;
  isDone: ComputedRef<boolean>;
} {
  const getInput = (): { versions: Version[] } | null => {
    const versions = getVersions();
    return versions && { versions };
  };
  const query = useQuery('compileAssembly', getInput, 'Compiling to assembly');
  return { query, isDone: computed(() => JSON.stringify(query.request) === JSON.stringify(getInput())) };
}
