import { watch } from 'vue';
import { bridge, callApi } from '../api/client.ts';
import { usePasses } from '../features/passes/passes.ts';
import { useActivity } from '../state/activity.ts';
import { useLayout } from '../state/layout.ts';
import { useModules } from '../state/modules.ts';
import { useSelection } from '../state/selection.ts';
import { useViewStates } from '../state/view-state.ts';
import { deserializeUiState, serializeUiState, UI_STATE_KEY, type UiStateRecord } from './serialize-ui-state.ts';

/** Restores the saved UI state, then writes it to the workspace on every change. */
export async function restoreUiState(): Promise<void> {
  const modules = useModules();
  const passes = usePasses();
  const selection = useSelection();
  const viewStates = useViewStates();
  const { tabs } = useLayout();

  await useActivity().runTask('Opening the workspace', async () => {
    await modules.refreshModules();
    const record = (await callApi('readUiState', { key: UI_STATE_KEY })) as UiStateRecord | undefined;
    if (!record) return;
    const savedState = deserializeUiState(record);
    selection.functionByModule = savedState.functionByModule;
    passes.settingsByModule = savedState.settingsByModule;
    viewStates.values = savedState.viewStates;
    modules.currentId = savedState.moduleId;
    Object.assign(tabs, savedState.tabs);
  });

  watch(
    () =>
      serializeUiState({
        moduleId: modules.currentId,
        functionByModule: selection.functionByModule,
        settingsByModule: passes.settingsByModule,
        tabs,
        viewStates: viewStates.values,
      }),
    // Failures are ignored, because the next change rewrites the complete state.
    (value) => bridge.call('writeUiState', { key: UI_STATE_KEY, value: JSON.parse(JSON.stringify(value)) }),
  );
}
