import type { FormatName } from '../../shared/pass-description.ts';
import { InputError } from '../core/errors.ts';
import { deserializeModule, type ModuleRecord } from './serializers/records.ts';
import type { Store } from './store.ts';

export interface StoredModule {
  id: number;
  name: string;
  format: FormatName;
  snapshot: string | null;
  head: number;
  branchId: number;
  profileId: number | null;
}

/** The caller must set the module's `head` in the same transaction. */
export function insertModule(store: Store, module: Pick<StoredModule, 'name' | 'format' | 'snapshot'>): number {
  return store.run(
    'INSERT INTO modules (name, format, snapshot) VALUES (?, ?, ?)',
    module.name,
    module.format,
    module.snapshot,
  );
}

export function selectModules(store: Store): StoredModule[] {
  return store.all<ModuleRecord>('SELECT * FROM modules ORDER BY id').map(deserializeModule);
}

export function selectModule(store: Store, id: number): StoredModule {
  const sql = 'SELECT * FROM modules WHERE id = ?';
  return deserializeModule(requireRow(store, `module ${id}`, store.get<ModuleRecord>(sql, id)));
}

export function selectModuleOfStep(store: Store, step: number): StoredModule {
  const sql = 'SELECT * FROM modules WHERE id = (SELECT module FROM steps WHERE id = ?)';
  return deserializeModule(requireRow(store, `step ${step}`, store.get<ModuleRecord>(sql, step)));
}

export function updateHead(store: Store, module: number, step: number, branchId: number): void {
  store.run('UPDATE modules SET head = ?, branch = ? WHERE id = ?', step, branchId, module);
}

export function updateSelectedProfile(store: Store, module: number, profileId: number): void {
  store.run('UPDATE modules SET run = ? WHERE id = ?', profileId, module);
}

export function deleteModule(store: Store, id: number): void {
  store.run('DELETE FROM modules WHERE id = ?', id);
}

export function requireRow<Row>(store: Store, description: string, row: Row | undefined): Row {
  if (row) return row;
  throw new InputError({
    file: store.file,
    cause: `the workspace has no ${description}`,
    hint: 'It may have been removed. Select another.',
  });
}
