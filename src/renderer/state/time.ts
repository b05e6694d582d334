import { defineStore } from 'pinia';
import { computed, ref, watch } from 'vue';
import type { TimeFilter } from '../../shared/api/time.ts';
import { callApi, invalidateQueries } from '../api/client.ts';
import type { Task } from '../api/tasks.ts';
import { useQuery } from '../api/use-query.ts';
import { useActivity } from './activity.ts';
import { useModules } from './modules.ts';
import { useViewState } from './view-state.ts';

/** The workspace's time profiles, and the one that the views show. */
export const useTime = defineStore('time', () => {
  const activity = useActivity();
  const modules = useModules();
  const query = useQuery('listTimeProfiles', () => ({ module: modules.current?.id }));
  const profiles = computed(() => query.data?.profiles ?? []);
  /** The time profile that is open without a module. */
  const standaloneId = useViewState<number | null>('time.standaloneId', null);
  const profile = computed(() => {
    const activeId = query.request?.module === modules.currentId ? query.data?.activeId : null;
    return profiles.value.find(({ id }) => id === (modules.current ? activeId : standaloneId.value)) ?? null;
  });
  const profileId = computed(() => profile.value?.id ?? null);
  const filter = ref<TimeFilter>({});
  const samples = computed(() =>
    profileId.value === null ? null : { timeProfile: profileId.value, filter: filter.value },
  );

  watch(profileId, () => (filter.value = {}), { flush: 'sync' });
  watch(
    () => modules.currentId,
    (id) => id !== null && (standaloneId.value = null),
  );

  function openStandalone(id: number): void {
    modules.currentId = null;
    standaloneId.value = id;
  }

  async function showProfile(timeProfile: number): Promise<void> {
    if (modules.current) await callApi('activateTimeProfile', { module: modules.current.id, timeProfile });
    else standaloneId.value = timeProfile;
  }

  const runMutation = (label: string, mutate: (task: Task) => Promise<unknown>): Promise<void> =>
    activity.runTask(label, (task) => mutate(task).then(invalidateQueries), { lock: null });

  async function mergeProfiles(timeProfiles: number[], task: Task): Promise<void> {
    await showProfile(await callApi('mergeTimeProfiles', { timeProfiles }, task));
    invalidateQueries();
  }

  async function locateBinary(timeProfile: number, name: string): Promise<void> {
    const path = (await callApi('chooseFilesToOpen', { title: `Locate ${name}, with symbols` })).at(0);
    if (path)
      await runMutation('Reading symbols', (task) => callApi('locateProfiledBinary', { timeProfile, path }, task));
  }

  return {
    query,
    profiles,
    profile,
    profileId,
    standaloneId,
    filter,
    samples,
    openStandalone,
    mergeProfiles,
    locateBinary,
    selectProfile: (id: number) => runMutation('Switching time profile', () => showProfile(id)),
    renameProfile: (timeProfile: number, name: string) =>
      runMutation('Renaming', () => callApi('renameTimeProfile', { timeProfile, name })),
    removeProfile: (timeProfile: number) =>
      runMutation('Deleting', () => callApi('removeTimeProfile', { timeProfile })),
  };
});
