import type { Store } from './store.ts';

export function selectUiState(store: Store, key: string): unknown {
  return store.selectColumn<string>('SELECT value FROM ui_state WHERE key = ?', key).map((text) => JSON.parse(text))[0];
}

export function upsertUiState(store: Store, key: string, value: unknown): void {
  store.run('INSERT OR REPLACE INTO ui_state VALUES (?, ?)', key, JSON.stringify(value));
}
