import { defineStore } from 'pinia';
import { computed, ref, watch, type ComputedRef } from 'vue';
import type { BlockCounterpart } from '../../shared/api/navigation.ts';
import { useQuery } from '../api/use-query.ts';
import { useModules } from './modules.ts';

/** Labels can change between revisions, so `label` is valid only together with `step`. */
export interface BlockSelection {
  step: number;
  label: string;
  /** A value defined in the block, as printed in the IR. */
  valueName?: string;
}

export interface EdgeSelection {
  step: number;
  from: string;
  to: string;
}

/** The selection shared by all views. */
export const useSelection = defineStore('selection', () => {
  const modules = useModules();
  /** Name of the most recently selected function, by module ID. */
  const functionByModule = ref<Record<number, string>>({});
  /** The block as it was selected, in any revision. Redo therefore returns to exactly this block. */
  const anchor = ref<BlockSelection | null>(null);
  const additionalLabels = ref<string[]>([]);
  /** The selected outgoing edge of `block`. */
  const edge = ref<EdgeSelection | null>(null);

  const hottestFunctionQuery = useQuery('listFunctions', () =>
    modules.head ? { step: modules.head, offset: 0, limit: 1 } : null,
  );
  const functionName = computed(() => (modules.current && functionByModule.value[modules.current.id]) ?? null);
  /** Identifies the selected function in API calls. */
  const functionRef = computed(() =>
    modules.head && functionName.value !== null ? { step: modules.head, name: functionName.value } : null,
  );
  /** `data` is null if the function does not exist in the revision, e.g. after undoing the step that created it. */
  const summary = useQuery('describeFunction', () => functionRef.value);
  /** The steps through the head that changed the function. */
  const changingSteps = useQuery('listStepsChangingFunction', () => functionRef.value);

  const anchorCounterpart = useAnchorCounterpart(() => modules.head);
  /** The selected block in the head revision. It may be set to a block of any revision. */
  const block = computed({
    get(): BlockSelection | null {
      const [step, counterpart] = [modules.head, anchorCounterpart.value];
      return step && counterpart ? { ...anchor.value, step, label: counterpart.label } : null;
    },
    set: (value) => (anchor.value = value),
  });
  /** Labels of all selected blocks in the head revision, starting with `block`. */
  const blocks = computed(() => (block.value ? [block.value.label].concat(additionalLabels.value) : []));

  /** Tracks the counterpart of `anchor` in the revision of `getStep()`. It is null while it loads. */
  function useAnchorCounterpart(getStep: () => number | null): ComputedRef<BlockCounterpart | null> {
    const input = computed(() => {
      const [step, name, source] = [getStep(), functionName.value, anchor.value];
      return step && name !== null && source ? { step, name, sourceStep: source.step, block: source.label } : null;
    });
    const query = useQuery('findBlockCounterpart', () => (input.value?.sourceStep === getStep() ? null : input.value));
    return computed(() => {
      if (input.value?.sourceStep === getStep()) return { label: input.value.block, relation: 'same' };
      return (JSON.stringify(query.request) === JSON.stringify(input.value) && query.data) || null;
    });
  }

  function selectFunction(name: string, blockSelection: BlockSelection | null = null): void {
    if (modules.currentId === null) return;
    functionByModule.value[modules.currentId] = name;
    block.value = blockSelection;
  }

  /** Adds block `label` to the selection, or removes it if it is selected. */
  function toggleBlock(label: string): void {
    const remainingLabels = additionalLabels.value.filter((other) => other !== label);
    additionalLabels.value = blocks.value.includes(label) ? remainingLabels : remainingLabels.concat(label);
  }

  function selectBlocks(step: number, labels: string[]): void {
    block.value = { step, label: labels[0] };
    additionalLabels.value = labels.slice(1);
  }

  function selectEdge(edgeSelection: EdgeSelection): void {
    block.value = { step: edgeSelection.step, label: edgeSelection.from };
    edge.value = edgeSelection;
  }

  /** Returns the labels of the selected blocks if `view` shows the selected function in the head revision. */
  function getBlockLabels(view: { step: number; name: string } | undefined): string[] {
    return view?.name === functionName.value && view.step === modules.head ? blocks.value : [];
  }

  /** Returns the display name if `name` is the selected function, and otherwise `name`. */
  function getDisplayName(name: string): string {
    return summary.data?.name === name ? summary.data.displayName : name;
  }

  watch(
    () => modules.currentId,
    () => (block.value = null),
    { flush: 'sync' },
  );

  // A region or an edge is the target of a step, so it is never mapped to other code.
  watch(
    [anchor, () => modules.head],
    () => {
      additionalLabels.value = [];
      edge.value = null;
    },
    { flush: 'sync' },
  );

  watch([() => hottestFunctionQuery.data, () => summary.data], () => {
    const isMissing = summary.data === null && summary.request?.step === modules.head && !summary.loading;
    const first = hottestFunctionQuery.request?.step === modules.head ? hottestFunctionQuery.data?.rows[0] : undefined;
    if (first && (functionName.value === null || isMissing)) selectFunction(first.name);
  });

  return {
    functionByModule,
    functionName,
    functionRef,
    summary,
    changingSteps,
    anchor,
    anchorCounterpart,
    block,
    blocks,
    edge,
    selectFunction,
    toggleBlock,
    selectBlocks,
    selectEdge,
    useAnchorCounterpart,
    getBlockLabels,
    getDisplayName,
  };
});
