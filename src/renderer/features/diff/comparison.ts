import { defineStore } from 'pinia';
import { computed, ref, watch } from 'vue';
import type { Comparison } from '../../../shared/api/diffs.ts';
import { useQuery } from '../../api/use-query.ts';
import { usePasses } from '../passes/passes.ts';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { useLayout } from '../../state/layout.ts';

export interface StepPair {
  before: number;
  after: number;
}

/** The function and the two versions that the Diff tab compares. */
export const useComparison = defineStore('comparison', () => {
  const layout = useLayout();
  const modules = useModules();
  const passes = usePasses();
  const selection = useSelection();
  /** The steps selected by the user. If null, the diff shows the last step that changed the function. */
  const selectedSteps = ref<StepPair | null>(null);
  /** A function opened from a link in the diff. It may not exist in the head revision, so it cannot be selected. */
  const linkedFunction = ref<string | null>(null);

  const steps = computed(() => {
    const after = selection.changingSteps.data?.at(-1);
    const before = after && modules.getPreviousStep(after);
    return selectedSteps.value ?? (before ? { before, after } : null);
  });
  const pair = computed(() => {
    const { previewed } = passes;
    if (previewed) return { before: { step: previewed.step }, after: previewed };
    return steps.value && { before: { step: steps.value.before }, after: { step: steps.value.after } };
  });
  const functions = useQuery('diffFunctions', () => (layout.tabs.centre === 'diff' ? pair.value : null));

  /** The selected function. If a preview or an explicit step pair leaves it unchanged, the first changed function. */
  const defaultFunction = computed(() => {
    const name = selection.changingSteps.request?.name;
    const { rows = [], totalCount = 0 } = functions.data ?? {};
    const isUnchanged = rows.length === totalCount && !rows.some((row) => row.name === name);
    return ((selectedSteps.value || passes.previewed) && isUnchanged && rows.at(0)?.name) || name;
  });
  const current = computed((): Comparison | null => {
    const name = linkedFunction.value ?? defaultFunction.value;
    return pair.value && name !== undefined ? { ...pair.value, name } : null;
  });

  function showDiff(stepPair: StepPair): void {
    passes.discardPreview();
    selectedSteps.value = stepPair;
    layout.tabs.centre = 'diff';
  }

  watch(
    () => modules.head,
    () => (selectedSteps.value = null),
    { flush: 'sync' },
  );
  watch([() => JSON.stringify(pair.value), () => selection.functionName], () => (linkedFunction.value = null), {
    flush: 'sync',
  });

  return { steps, functions, linkedFunction, defaultFunction, current, showDiff };
});
