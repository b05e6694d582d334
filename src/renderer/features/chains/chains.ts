import { defineStore } from 'pinia';
import { ref, watch } from 'vue';
import type { ChainRow, TranslationMatch } from '../../../shared/api/translations.ts';
import type { OptionValue } from '../../../shared/pass-description.ts';
import { callApi } from '../../api/client.ts';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { useActivity } from '../../state/activity.ts';
import { useLayout } from '../../state/layout.ts';
import { useNotices } from '../../state/notices.ts';

export type Member = ChainRow['members'][number];

export const useChains = defineStore('chains', () => {
  const activity = useActivity();
  const layout = useLayout();
  const modules = useModules();
  const notices = useNotices();
  const selection = useSelection();
  /** Workspace ID of the selected translation. Unlike a block label, it is stable across steps. */
  const member = ref<number | null>(null);

  function selectMember({ id, block }: Member): void {
    member.value = id;
    if (modules.head) selection.block = { step: modules.head, label: block };
  }

  /** Navigates to `match`, or shows a notice if it does not exist in the head revision. */
  async function showTranslation(match: TranslationMatch): Promise<void> {
    const step = modules.head;
    if (!step) return;
    if (!match.live) return notices.showNotice('info', formatUnavailableMessage(match));
    const chain = await callApi('describeChain', { step, name: match.function, member: match.id });
    selection.selectFunction(match.function);
    for (const chainMember of chain?.members ?? []) if (chainMember.id === match.id) selectMember(chainMember);
    Object.assign(layout.tabs, { centre: 'graph', bottom: 'chains' });
  }

  function formatUnavailableMessage({ id, createdBy, retiredBy }: TranslationMatch): string {
    if (retiredBy !== null) return `T${id} was retired by ${modules.formatStepName(retiredBy)}. Undo to see it.`;
    return modules.getStepIndex(createdBy) < 0
      ? `T${id} is created by ${modules.formatStepName(createdBy)}. Switch to that branch to see it.`
      : `T${id} is created by ${modules.formatStepName(createdBy)}, which is undone. Redo to see it.`;
  }

  /** If `id` matches translations in several functions, repeated calls cycle through them. */
  function goToTranslation(id: string): Promise<void> {
    return activity.runTask(
      'Finding the translation',
      async () => {
        const matches = modules.head ? await callApi('findTranslations', { step: modules.head, id }) : [];
        if (matches.length === 0) return notices.showNotice('info', `This module has no translation ${id}.`);
        const nextMatch = matches[matches.findIndex((match) => match.id === member.value) + 1];
        await showTranslation(nextMatch?.live ? nextMatch : matches[0]);
      },
      { lock: null },
    );
  }

  /** Applies `settings` as a `chain` step. An illegal edit shows a warning and creates no step. */
  function editChain(settings: Record<string, OptionValue>, memberToSelect: Member): Promise<void> {
    return activity.runTask('Editing the chain', async (task) => {
      const { current } = modules;
      if (!current) return;
      const request = { passes: ['chain'], function: selection.functionName ?? undefined, settings };
      const { hasChanges, warnings } = await callApi('applyStep', { module: current.id, request }, task);
      notices.showWarnings(warnings);
      if (!hasChanges) return;
      member.value = memberToSelect.id;
      await modules.refreshModules();
    });
  }

  function moveMember({ members }: ChainRow, fromIndex: number, toIndex: number): Promise<void> {
    const order = members.toSpliced(fromIndex, 1).toSpliced(toIndex, 0, members[fromIndex]);
    return editChain({ 'chain.order': order.map(({ localId }) => localId).join() }, members[fromIndex]);
  }

  function removeMember({ members }: ChainRow, index: number): Promise<void> {
    return editChain({ 'chain.delete': members[index].localId }, members[index + 1] ?? members[0]);
  }

  watch(
    () => selection.functionName,
    () => (member.value = null),
    { flush: 'sync' },
  );

  return { member, selectMember, showTranslation, goToTranslation, moveMember, removeMember };
});
