import { defineStore } from 'pinia';
import { computed, ref, shallowReactive, watch } from 'vue';
import type { CodeLocation } from '../../shared/api/navigation.ts';
import { callApi } from '../api/client.ts';
import { useActivity } from './activity.ts';
import { useCommand } from './commands.ts';
import { useLayout } from './layout.ts';
import { useNotices } from './notices.ts';
import { useModules } from './modules.ts';
import { useSelection, type BlockSelection } from './selection.ts';

interface HistoryEntry {
  module: number;
  name: string;
  block: BlockSelection | null;
  tab: string;
}

/** Navigation actions and the history for Back and Forward. */
export const useNavigation = defineStore('navigation', () => {
  const activity = useActivity();
  const layout = useLayout();
  const modules = useModules();
  const notices = useNotices();
  const selection = useSelection();
  const history = shallowReactive<HistoryEntry[]>([]);
  const historyIndex = ref(-1);
  let hasJumped = false;

  const currentEntry = computed((): HistoryEntry | null => {
    const [module, name] = [modules.currentId, selection.functionName];
    return module === null || name === null ? null : { module, name, block: selection.anchor, tab: layout.tabs.centre };
  });

  // A block selection change replaces the current entry, so that arrow keys do not add history entries.
  watch(currentEntry, (entry) => {
    const lastEntry = history[historyIndex.value];
    if (!entry) return;
    const isNew =
      hasJumped || entry.module !== lastEntry?.module || entry.name !== lastEntry.name || entry.tab !== lastEntry.tab;
    if (isNew) history.length = ++historyIndex.value;
    history[historyIndex.value] = entry;
    hasJumped = false;
  });

  /** `block` is a label in the revision of `step`. */
  function goTo({ function: name, block, valueName }: CodeLocation, step = modules.head): void {
    hasJumped = block !== undefined;
    selection.selectFunction(name, block !== undefined && step ? { step, label: block, valueName } : null);
    if (['overview', 'project'].includes(layout.tabs.centre)) layout.tabs.centre = 'graph';
  }

  /** Navigates to the definition of `operand` in the selected function. */
  async function goToDefinition(operand: string, step = modules.head): Promise<void> {
    const name = selection.functionName;
    if (!step || name === null) return;
    await activity.runTask(
      'Finding the definition',
      async (task) => {
        const definition = await callApi('findDefinition', { step, name, operand }, task);
        if (definition && 'function' in definition) goTo(definition, step);
        else notices.showNotice('info', definition?.text ?? `This module does not define ${operand}.`);
      },
      { lock: null },
    );
  }

  function restoreEntry(index: number): void {
    const { module, name, block, tab } = history[(historyIndex.value = index)];
    modules.currentId = module;
    selection.selectFunction(name, block);
    layout.tabs.centre = tab;
  }

  const isModuleAvailable = ({ module }: HistoryEntry): boolean => modules.items.some(({ id }) => id === module);
  const targetIndexFinders = {
    back: () => history.findLastIndex((entry, index) => index < historyIndex.value && isModuleAvailable(entry)),
    forward: () => history.findIndex((entry, index) => index > historyIndex.value && isModuleAvailable(entry)),
  };

  /** An undo may have removed the entry's function. */
  async function hasFunction({ module, name }: HistoryEntry): Promise<boolean> {
    const step = modules.items.find(({ id }) => id === module)?.head;
    return step !== undefined && (await callApi('describeFunction', { step, name })) !== null;
  }

  /** Moves to the nearest entry that can be shown and that differs from the current view. Drops the others. */
  async function moveInHistory(command: 'back' | 'forward'): Promise<void> {
    for (let index; (index = targetIndexFinders[command]()) >= 0;) {
      const entry = history[index];
      const isRestorable = (await hasFunction(entry)) && JSON.stringify(entry) !== JSON.stringify(currentEntry.value);
      if (index !== targetIndexFinders[command]() || history[index] !== entry) continue;
      if (isRestorable) return restoreEntry(index);
      history.splice(index, 1);
      if (index < historyIndex.value) historyIndex.value--;
    }
  }

  for (const command of ['back', 'forward'] as const) {
    useCommand(
      command,
      () => activity.runTask('Navigating', () => moveInHistory(command), { lock: null }),
      () => targetIndexFinders[command]() >= 0,
    );
  }

  return { goTo, goToDefinition };
});
