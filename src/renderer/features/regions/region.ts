import { defineStore } from 'pinia';
import { computed, watch } from 'vue';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { useLayout } from '../../state/layout.ts';

/** The selected blocks as the target region of a step. */
export const useRegion = defineStore('region', () => {
  const layout = useLayout();
  const modules = useModules();
  const selection = useSelection();

  const current = computed(() => {
    const { functionRef, blocks } = selection;
    return functionRef && blocks.length > 0 ? { ...functionRef, blocks } : null;
  });

  watch([() => selection.blocks, () => selection.edge], ([blocks, edge]) => {
    if ((blocks.length > 1 || edge) && modules.hasCapability('canBuild')) layout.tabs.bottom = 'region';
  });

  return { current };
});
