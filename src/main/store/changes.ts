import type { Change } from '../core/ir/module.ts';
import { encodeOrigins } from './serializers/origins.ts';
import { deserializeChange, type ChangeRecord } from './serializers/records.ts';
import { selectStepIdsThroughStep, STEP_IDS_THROUGH_STEP } from './steps.ts';
import type { Store } from './store.ts';

export function insertChanges(store: Store, step: number, changes: readonly Change[]): void {
  const sql = 'INSERT INTO changes (step, key, function, text, origins) VALUES (?, ?, ?, ?, ?)';
  for (const { key, function: name = null, text, origins } of changes)
    store.run(sql, step, key, name, text, origins ? encodeOrigins(origins) : null);
}

/** Returns the changes that, applied to the imported module, produce the revision of `step`. */
export function selectChangesThroughStep(store: Store, step: number): Change[] {
  const sql = `SELECT key, text, origins FROM changes WHERE step IN ${STEP_IDS_THROUGH_STEP} ORDER BY step, id`;
  return store.all<ChangeRecord>(sql, { step }).map(deserializeChange);
}

export function selectFunctionsChangedThroughStep(store: Store, step: number): string[] {
  const sql = `SELECT DISTINCT function FROM changes WHERE step IN ${STEP_IDS_THROUGH_STEP} AND function IS NOT NULL`;
  return store.selectColumn(sql, { step });
}

export function selectFunctionsChangedByStep(store: Store, step: number): string[] {
  return store.selectColumn('SELECT DISTINCT function FROM changes WHERE step = ? AND function IS NOT NULL', step);
}

/** Maps each function changed up to and including `step` to the profile that was selected at its last change. */
export function selectProfilesOfChanges(store: Store, step: number): Map<string, number | null> {
  const rows = store.all<{ name: string; run: number | null }>(
    `SELECT function AS name, run FROM changes JOIN steps ON steps.id = step
     WHERE step IN ${STEP_IDS_THROUGH_STEP} AND function IS NOT NULL ORDER BY step`,
    { step },
  );
  return new Map(rows.map(({ name, run }) => [name, run]));
}

export function selectStepsChangingFunction(store: Store, step: number, name: string): number[] {
  const sql = `SELECT DISTINCT step FROM changes WHERE step IN ${STEP_IDS_THROUGH_STEP} AND function = @name ORDER BY step`;
  return store.selectColumn(sql, { step, name });
}

/** Returns the functions changed by the steps that lead to only one of `firstStep` and `secondStep`. */
export function selectFunctionsChangedBetween(store: Store, firstStep: number, secondStep: number): string[] {
  const [firstIds, secondIds] = [firstStep, secondStep].map((step) => new Set(selectStepIdsThroughStep(store, step)));
  const stepIds = [...firstIds, ...secondIds].filter((id) => firstIds.has(id) !== secondIds.has(id));
  return [...new Set(stepIds.flatMap((id) => selectFunctionsChangedByStep(store, id)))].sort();
}
