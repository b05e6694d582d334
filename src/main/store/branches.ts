import { requireRow } from './modules.ts';
import { buildAncestorQuery } from './steps.ts';
import type { Store } from './store.ts';

export interface StoredBranch {
  id: number;
  module: number;
  name: string;
  /** ID of the branch's last step. */
  tip: number;
}

export const INITIAL_BRANCH_NAME = 'main';

const REACHABLE_STEP_IDS = buildAncestorQuery('SELECT tip FROM branches WHERE module = @module');

export function insertBranch(store: Store, { module, name, tip }: Omit<StoredBranch, 'id'>): number {
  return store.run('INSERT INTO branches (module, name, tip) VALUES (?, ?, ?)', module, name, tip);
}

/** Oldest first. */
export function selectBranches(store: Store, module: number): StoredBranch[] {
  return store.all('SELECT id, module, name, tip FROM branches WHERE module = ? ORDER BY id', module);
}

export function selectBranch(store: Store, id: number): StoredBranch {
  const sql = 'SELECT id, module, name, tip FROM branches WHERE id = ?';
  return requireRow(store, `branch ${id}`, store.get<StoredBranch>(sql, id));
}

export function updateBranchTip(store: Store, id: number, tip: number): void {
  store.run('UPDATE branches SET tip = ? WHERE id = ?', tip, id);
}

export function updateBranchName(store: Store, id: number, name: string): void {
  store.run('UPDATE branches SET name = ? WHERE id = ?', name, id);
}

/** Also deletes the steps that no other branch contains, and their measurements. Requires a transaction. */
export function deleteBranch(store: Store, { id, module }: Pick<StoredBranch, 'id' | 'module'>): void {
  store.run('DELETE FROM branches WHERE id = ?', id);
  store.run(`DELETE FROM steps WHERE module = @module AND id NOT IN ${REACHABLE_STEP_IDS}`, { module });
  store.run('DELETE FROM measurements WHERE baseline NOT IN (SELECT id FROM steps)');
}
