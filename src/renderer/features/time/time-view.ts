import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import type { Input } from '../../../shared/api/index.ts';
import type { TimeFunction, TimeHighlight, TimeLocation, TimeNode, TimeView } from '../../../shared/api/time.ts';
import { callApi } from '../../api/client.ts';
import { useActivity } from '../../state/activity.ts';
import { useLayout } from '../../state/layout.ts';
import { useModules } from '../../state/modules.ts';
import { useNotices } from '../../state/notices.ts';
import { useSelection } from '../../state/selection.ts';
import { useTime } from '../../state/time.ts';
import { useViewState } from '../../state/view-state.ts';
import { useSource } from '../source/source.ts';

export type TimeMode = 'flame' | 'top-down' | 'bottom-up' | 'breakdown';
export type Frame = TimeNode & TimeFunction;

/** The state of the Time tab, which outlives the tab. */
export const useTimeView = defineStore('time-view', () => {
  const activity = useActivity();
  const layout = useLayout();
  const modules = useModules();
  const notices = useNotices();
  const selection = useSelection();
  const source = useSource();
  const time = useTime();
  const mode = useViewState<TimeMode>('time.mode', 'flame');
  const isFlameInverted = useViewState('time.isInverted', false);
  const baselineId = useViewState<number | null>('time.baselineId', null);
  const search = ref('');
  const zoomedNode = ref(0);
  const toggledNodes = ref<number[]>([]);
  const frame = shallowRef<Frame | null>(null);
  /** The code of `frame` in the module: null if it has none, and undefined until that is known. */
  const location = shallowRef<TimeLocation | null>();

  const baselines = computed(() => time.profiles.filter(({ id }) => id !== time.profileId));
  const view = computed((): TimeView | null => {
    if (time.profileId === null) return null;
    const isInverted = mode.value === 'flame' ? isFlameInverted.value : mode.value === 'bottom-up';
    const baseline = baselines.value.find(({ id }) => id === baselineId.value)?.id;
    return { timeProfile: time.profileId, filter: time.filter, isInverted, baseline };
  });
  const highlight = computed((): TimeHighlight => ({ search: search.value, selectedFunction: selection.functionName }));

  // Node indexes do not depend on the baseline.
  watch(
    () => JSON.stringify([{ ...view.value, baseline: undefined }, time.profile?.revision]),
    () => {
      zoomedNode.value = 0;
      toggledNodes.value = [];
      frame.value = null;
    },
    { flush: 'sync' },
  );
  watch(search, () => (toggledNodes.value = []), { flush: 'sync' });
  watch(
    () => [modules.head, baselineId.value],
    () => (frame.value = null),
  );

  /** Makes the code of `target` the shared selection, unless `isCurrent` has become false. */
  async function selectCode(
    target: Input<'findTimeLocation'>['target'],
    isCurrent: () => boolean = () => true,
  ): Promise<TimeLocation | null> {
    const step = modules.head;
    if (!step) return null;
    let result: TimeLocation | null = null;
    const findLocation = async (): Promise<unknown> => (result = await callApi('findTimeLocation', { step, target }));
    await activity.runTask('Finding the code', findLocation, { lock: null });
    if (result && step === modules.head && isCurrent()) applyLocation(result, step);
    return result;
  }

  function applyLocation({ function: name, block }: TimeLocation, step: number): void {
    selection.selectFunction(name, block === undefined ? null : { step, label: block });
  }

  async function selectFrame(selectedFrame: Frame): Promise<void> {
    if (!view.value) return;
    frame.value = selectedFrame;
    location.value = undefined;
    const isCurrent = (): boolean => frame.value === selectedFrame;
    const result = await selectCode({ view: view.value, node: selectedFrame.node }, isCurrent);
    if (isCurrent()) location.value = result;
  }

  function showLocation(target: TimeLocation, tab: string): void {
    if (modules.head) applyLocation(target, modules.head);
    if (tab === 'source' && target.source) source.showLocation(target.source);
    else layout.tabs.centre = tab;
  }

  /** Shows the source of the function `name`, at `line` of `file` if given. */
  async function showFunction(name: string, file?: string, line?: number): Promise<void> {
    if (time.profileId === null) return;
    const target = await selectCode({ timeProfile: time.profileId, name, file, line });
    if (target) return showLocation(target, target.source ? 'source' : 'graph');
    if (modules.current) notices.showNotice('info', `This module does not define ${name}.`);
    searchFlameGraph(name);
  }

  function searchFlameGraph(text: string): void {
    search.value = text;
    mode.value = 'flame';
    layout.tabs.centre = 'time';
  }

  function toggleNode(node: number): void {
    const otherNodes = toggledNodes.value.filter((other) => other !== node);
    toggledNodes.value = otherNodes.length < toggledNodes.value.length ? otherNodes : [...otherNodes, node];
  }

  return {
    mode,
    isFlameInverted,
    baselineId,
    baselines,
    search,
    zoomedNode,
    toggledNodes,
    frame,
    location,
    view,
    highlight,
    selectFrame,
    showLocation,
    showFunction,
    searchFlameGraph,
    toggleNode,
  };
});
