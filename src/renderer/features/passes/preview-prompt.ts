import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import { useModules } from '../../state/modules.ts';
import { usePasses } from './passes.ts';

type PreviewChoice = 'apply' | 'exclude' | 'cancel';

/** Exports and builds contain only saved steps, so starting one during a preview prompts first. */
export const usePreviewPrompt = defineStore('previewPrompt', () => {
  const modules = useModules();
  const passes = usePasses();
  /** Non-null while the dialog is open. */
  const respond = shallowRef<((choice: PreviewChoice) => void) | null>(null);

  const action = shallowRef<'Export' | 'Build'>('Export');

  /** Returns false if the user cancels `pendingAction`, or if the preview could not be applied. */
  async function confirmAction(pendingAction: typeof action.value): Promise<boolean> {
    const { previewed, outcome } = passes;
    if (!previewed || (!outcome.loading && outcome.data?.hasChanges === false)) return true;
    action.value = pendingAction;
    const choice = await new Promise<PreviewChoice>((resolve) => (respond.value = resolve));
    respond.value = null;
    if (choice !== 'apply') return choice === 'exclude';
    const module = modules.currentId;
    return (await passes.applyStep(previewed.request)) && module === modules.currentId;
  }

  return { respond, action, confirmExport: () => confirmAction('Export'), confirmBuild: () => confirmAction('Build') };
});
