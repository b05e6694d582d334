import { useEventListener } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import type { BranchSummary } from '../../shared/api/branches.ts';
import type { ModuleSummary } from '../../shared/api/modules.ts';
import type { FormatCapabilities } from '../../shared/format-capabilities.ts';
import { callApi, toFailure, queryGeneration, invalidateQueries } from '../api/client.ts';
import { trackTask } from '../api/tasks.ts';
import { useQuery } from '../api/use-query.ts';
import { useActivity } from './activity.ts';
import { useCommand } from './commands.ts';
import { useNotices } from './notices.ts';

/** The workspace's modules and the step history of the current module. */
export const useModules = defineStore('modules', () => {
  const activity = useActivity();
  const notices = useNotices();
  const items = shallowRef<ModuleSummary[]>([]);
  /** Null on the start page. */
  const currentId = ref<number | null>(null);
  const current = computed(() => items.value.find(({ id }) => id === currentId.value) ?? null);
  /** Step ID of the displayed revision. */
  const head = computed(() => current.value?.head ?? null);

  // `head` and `branchId` are part of the input so that the list is refetched when they change.
  const branchesQuery = useQuery(
    'listBranches',
    () => current.value && { module: current.value.id, head: head.value, branchId: current.value.branchId },
  );
  const branches = computed(() => (branchesQuery.request?.module === currentId.value && branchesQuery.data) || []);
  // A new branch is listed only after the refetch.
  const branch = computed(
    () => branches.value.find(({ id }) => id === current.value?.branchId) ?? branches.value.at(0),
  );
  /** The steps of the current branch, including the undone ones. */
  const steps = computed(() => branch.value?.steps ?? []);
  const headIndex = computed(() => steps.value.findIndex(({ id }) => id === head.value));

  const sampleCountsQuery = useQuery('hasSampleCounts', () => (head.value ? { step: head.value } : null));
  const hasSampleCounts = computed(() => sampleCountsQuery.data === true);

  function hasCapability(capability: keyof FormatCapabilities): boolean {
    return current.value?.capabilities[capability] ?? false;
  }

  /** `nextCurrentId` takes effect together with the new list, which may lack the current module. */
  async function refreshModules(nextCurrentId?: number): Promise<void> {
    const latestModules = await callApi('listModules', {});
    const hasProfileChanged = latestModules.some(({ id, profileId }) =>
      items.value.some((cached) => cached.id === id && cached.profileId !== profileId),
    );
    items.value = latestModules;
    if (nextCurrentId !== undefined) currentId.value = nextCurrentId;
    if (hasProfileChanged) invalidateQueries();
  }

  function runMutation(label: string, mutate: () => Promise<unknown>): Promise<void> {
    return activity.runTask(label, () => mutate().then(() => refreshModules()));
  }

  /** An edit of the branches need not change any query's input. */
  const editBranches = (label: string, edit: () => Promise<unknown>): Promise<void> =>
    runMutation(label, () => edit().then(invalidateQueries));
  const moveHead = (step: number, branchId?: number): Promise<void> =>
    runMutation('Moving to step', () => callApi('moveHead', { step, branch: branchId }));
  const removeModule = (module: number): Promise<void> =>
    runMutation('Removing', () => callApi('removeModule', { module }));

  /** Returns a branch that contains `step`, preferring the current one, and the step's index in it. */
  function locateStep(step: number): { branch: BranchSummary; index: number } | undefined {
    return [branch.value ?? [], branches.value]
      .flat()
      .map((candidate) => ({ branch: candidate, index: candidate.steps.findIndex(({ id }) => id === step) }))
      .find(({ index }) => index >= 0);
  }

  function getPreviousStep(step: number): number | null {
    const location = locateStep(step);
    return location?.branch.steps[location.index - 1]?.id ?? null;
  }

  /** Returns the index of `step` in the current branch, or -1. The import has index 0. */
  const getStepIndex = (step: number | null): number => steps.value.findIndex(({ id }) => id === step);

  /** Returns "step 2", followed by the branch if it is not the current one. */
  function formatStepName(step: number): string {
    const location = locateStep(step);
    if (!location) return 'a step';
    return `step ${location.index}${location.branch === branch.value ? '' : ` of ${location.branch.name}`}`;
  }

  for (const [command, distance] of [['undo', -1] as const, ['redo', 1] as const]) {
    const getTargetStep = (): number | undefined => steps.value[headIndex.value + distance]?.id;
    useCommand(
      command,
      () => moveHead(getTargetStep() as number),
      () => !activity.busy && headIndex.value >= 0 && getTargetStep() !== undefined,
    );
  }

  // A cancelled task may have committed before the cancellation took effect.
  watch(queryGeneration, () =>
    trackTask(null, () => refreshModules()).catch((error) => notices.showNotice('error', toFailure(error).message)),
  );

  // The CLI or another window may have modified the workspace. Errors are ignored: other calls report them.
  useEventListener('focus', async () => {
    if (await callApi('hasExternalChanges', {}).catch(() => false)) invalidateQueries();
  });

  return {
    items,
    currentId,
    current,
    head,
    branches,
    branch,
    steps,
    headIndex,
    refreshModules,
    editBranches,
    moveHead,
    removeModule,
    getPreviousStep,
    getStepIndex,
    formatStepName,
    hasSampleCounts,
    hasCapability,
  };
});
