import type { Input } from '../../../shared/api/index.ts';
import { selectUiState, upsertUiState } from '../../store/ui-state.ts';
import type { Workspace } from '../workspace.ts';

export function readUiState({ store }: Workspace, { key }: Input<'readUiState'>): unknown {
  return selectUiState(store, key);
}

export function writeUiState({ store }: Workspace, { key, value }: Input<'writeUiState'>): undefined {
  upsertUiState(store, key, value);
}
