import { useLocalStorage } from '@vueuse/core';
import { defineStore } from 'pinia';
import { reactive, ref } from 'vue';
import { useCommand } from './commands.ts';

export type Dock = 'centre' | 'right' | 'bottom';

export const useLayout = defineStore('layout', () => {
  /** The `id` of the panel that each dock shows. */
  const tabs = reactive<Record<Dock, string>>({ centre: 'graph', right: 'passes', bottom: 'block' });
  const graphSidePanel = useLocalStorage<'none' | 'text' | 'source'>('beside-graph', 'none');
  /** True if the centre dock fills the window. */
  const maximized = ref(false);

  /** Activates panel `id` in `dock`, and restores the dock if it is hidden. */
  function showPanel(dock: Dock, id: string): void {
    tabs[dock] = id;
    if (dock !== 'centre') maximized.value = false;
  }

  useCommand('showOverview', () => (tabs.centre = 'overview'));
  useCommand('showTime', () => (tabs.centre = 'time'));
  useCommand('showGraph', () => (tabs.centre = 'graph'));
  useCommand('showText', () => (tabs.centre = 'text'));
  useCommand('showSource', () => (tabs.centre = 'source'));
  useCommand('showDiff', () => (tabs.centre = 'diff'));
  useCommand('showCompare', () => (tabs.centre = 'compare'));

  return { tabs, graphSidePanel, maximized, showPanel };
});
