import type { Settings } from '../features/passes/passes.ts';
import type { Dock } from '../state/layout.ts';

/** The key of the record in the workspace's `ui_state` table. */
export const UI_STATE_KEY = 'place';

export interface UiState {
  moduleId: number | null;
  functionByModule: Record<number, string>;
  settingsByModule: Record<number, Settings>;
  tabs: Record<Dock, string>;
  viewStates: Record<string, unknown>;
}

export interface UiStateRecord {
  module: number | null;
  functions: Record<number, string>;
  settings?: Record<number, Settings>;
  tabs: { centre: string; right: string; bottom: string };
  views?: Record<string, unknown>;
}

export function serializeUiState({
  moduleId,
  functionByModule,
  settingsByModule,
  tabs,
  viewStates,
}: UiState): UiStateRecord {
  return {
    module: moduleId,
    functions: { ...functionByModule },
    settings: settingsByModule,
    tabs: { ...tabs },
    views: { ...viewStates },
  };
}

export function deserializeUiState({ module, functions, settings = {}, tabs, views = {} }: UiStateRecord): UiState {
  return { moduleId: module, functionByModule: functions, settingsByModule: settings, tabs, viewStates: views };
}
