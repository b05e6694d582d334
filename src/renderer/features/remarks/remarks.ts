import { defineStore } from 'pinia';
import { computed, ref } from 'vue';
import type { Remark } from '../../../shared/remark.ts';
import { useQuery } from '../../api/use-query.ts';
import { useLayout } from '../../state/layout.ts';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { usePasses } from '../passes/passes.ts';

export const MAX_REMARKS_PER_BLOCK = 500;

/** The filters of the Remarks tab, and the remarks of the selected block. */
export const useRemarks = defineStore('remarks', () => {
  const layout = useLayout();
  const modules = useModules();
  const passes = usePasses();
  const selection = useSelection();
  const requestedScope = ref<'block' | 'function' | 'module'>('function');
  const scope = computed({
    get: () => (requestedScope.value === 'block' && !selection.anchor ? 'function' : requestedScope.value),
    set: (value) => (requestedScope.value = value),
  });
  const kind = ref<'all' | Remark['kind']>('all');
  const filter = ref('');

  /** Selects the remarks of the head revision, or of the preview on it. */
  const source = computed(() => (modules.head ? { step: modules.head, request: passes.previewed?.request } : null));
  const blockRemarks = useQuery('listRemarks', () => {
    const { block, functionName } = selection;
    if (!source.value || !block || functionName === null) return null;
    return { ...source.value, function: functionName, block: block.label, offset: 0, limit: MAX_REMARKS_PER_BLOCK };
  });

  function showBlockRemarks(): void {
    [requestedScope.value, kind.value, filter.value] = ['block', 'all', ''];
    layout.showPanel('bottom', 'remarks');
  }

  /** Shows `remark`, which a dry run on the head revision emitted and no step stores. */
  function previewRemark({ pass, function: name, block }: Remark): void {
    selection.selectFunction(name, block !== undefined && modules.head ? { step: modules.head, label: block } : null);
    passes.previewStep({ passes: [pass], function: name });
    showBlockRemarks();
  }

  return { scope, kind, filter, source, blockRemarks, showBlockRemarks, previewRemark };
});
