import { defineStore } from 'pinia';
import { computed } from 'vue';
import type { Input } from '../../../shared/api/index.ts';
import { callApi } from '../../api/client.ts';
import type { Task } from '../../api/tasks.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import { useActivity } from '../../state/activity.ts';

/** The profiles of the current module. */
export const useProfiles = defineStore('profiles', () => {
  const activity = useActivity();
  const modules = useModules();
  const query = useQuery('listProfiles', () => modules.current && { module: modules.current.id });
  const items = computed(() => (query.request?.module === modules.currentId && query.data) || []);
  const active = computed(() => items.value.find(({ id }) => id === modules.current?.profileId));

  async function refreshProfiles(): Promise<void> {
    await modules.refreshModules();
    query.retry();
  }

  const runMutation = (label: string, mutate: () => Promise<unknown>): Promise<void> =>
    activity.runTask(label, () => mutate().then(refreshProfiles));

  async function mergeProfiles(input: Input<'mergeProfiles'>, task: Task): Promise<void> {
    await callApi('selectProfile', { profile: await callApi('mergeProfiles', input, task) });
    await refreshProfiles();
  }

  return {
    query,
    items,
    active,
    mergeProfiles,
    selectProfile: (profileId: number) =>
      runMutation('Switching profile', () => callApi('selectProfile', { profile: profileId })),
    renameProfile: (profileId: number, name: string) =>
      runMutation('Renaming', () => callApi('renameProfile', { profile: profileId, name })),
    removeProfile: (profileId: number) =>
      runMutation('Deleting', () => callApi('removeProfile', { profile: profileId })),
  };
});
