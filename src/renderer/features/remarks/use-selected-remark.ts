import { shallowRef, watch, type Ref } from 'vue';
import type { RemarkRow } from '../../../shared/api/remarks.ts';
import { useQuery } from '../../api/use-query.ts';
import { usePasses } from '../passes/passes.ts';
import { MAX_REMARKS_PER_BLOCK } from './remarks.ts';

/** The selected remark. When preview options change, it is replaced by the pass's new remark for the same block. */
export function useSelectedRemark(): Ref<RemarkRow | null> {
  const passes = usePasses();
  const selectedRemark = shallowRef<RemarkRow | null>(null);
  const blockRemarks = useQuery('listRemarks', () => {
    if (!passes.previewed || !selectedRemark.value) return null;
    const { function: name, block } = selectedRemark.value;
    return { ...passes.previewed, function: name, block, offset: 0, limit: MAX_REMARKS_PER_BLOCK };
  });

  watch(
    () => blockRemarks.data,
    (page) => {
      if (!page) return;
      const rows = page.rows.filter(
        ({ pass, block }) => pass === selectedRemark.value?.pass && block === selectedRemark.value.block,
      );
      selectedRemark.value = rows.find(({ reason }) => reason === selectedRemark.value?.reason) ?? rows.at(0) ?? null;
    },
  );
  watch(
    () => passes.previewed,
    (previewed) => previewed || (selectedRemark.value = null),
  );

  return selectedRemark;
}
