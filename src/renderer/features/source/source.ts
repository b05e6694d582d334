import { defineStore } from 'pinia';
import { computed, ref, watch } from 'vue';
import type { SourceLocation } from '../../../shared/remark.ts';
import { callApi } from '../../api/client.ts';
import { useQuery } from '../../api/use-query.ts';
import { useSelection } from '../../state/selection.ts';
import { useLayout } from '../../state/layout.ts';
import { useViewState } from '../../state/view-state.ts';

export const useSource = defineStore('source', () => {
  const layout = useLayout();
  const selection = useSelection();
  /** If undefined, the file that defines the function is displayed. */
  const file = ref<string>();
  /** The line of `file` that the user navigated to. */
  const line = ref<number>();
  /** Source files that the user has located manually, most recent first. */
  const locatedSources = useQuery('listLocatedSources', () => ({}));
  const locatedPaths = computed(() => locatedSources.data ?? []);
  /** Null until the user decides. */
  const showsAssembly = useViewState<boolean | null>('source.showsAssembly', null);
  const assemblyOrigin = useViewState<'binary' | 'step'>('source.assemblyOrigin', 'binary');

  function showLocation(location: Pick<SourceLocation, 'file' | 'line'>): void {
    file.value = location.file;
    line.value = location.line;
    if (layout.tabs.centre !== 'graph' || layout.graphSidePanel !== 'source') layout.tabs.centre = 'source';
  }

  async function locateFile(name: string): Promise<void> {
    await callApi('locateSource', { name });
    locatedSources.retry();
  }

  const clearLocation = (): void => (file.value = line.value = undefined);
  watch([() => selection.functionName, () => selection.anchor], clearLocation, { flush: 'sync' });

  return { file, line, locatedPaths, showsAssembly, assemblyOrigin, showLocation, locateFile };
});
