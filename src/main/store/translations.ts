import type { TranslationMatch, TranslationRow } from '../../shared/api/translations.ts';
import {
  deserializeTranslation,
  deserializeTranslationMatch,
  type TranslationRecord,
  type TranslationStateRecord,
} from './serializers/records.ts';
import { STEP_IDS_THROUGH_STEP } from './steps.ts';
import type { Store } from './store.ts';

/** A translation detached from its graph. `next` is a local ID. */
export interface TranslationState extends Pick<TranslationRow, 'localId' | 'sourceKey' | 'guards' | 'count' | 'block'> {
  next: string | null;
}

/** A subquery for the step through `@step` that retired a translation. `+` avoids an index probe for each step. */
const RETIRING_STEP = `(SELECT step FROM translation_retirements
  WHERE translation = translations.id AND +step IN ${STEP_IDS_THROUGH_STEP})`;

/** Returns the live translations of function `name`, with their state in the revision of `step`. */
export function selectTranslations(store: Store, step: number, name: string): TranslationRow[] {
  const rows = store.all<TranslationStateRecord>(
    `SELECT id, function, local_id, source_key, guards, count, next, block, made_by
     FROM translations JOIN translation_states ON translation = id
       AND step = (SELECT max(step) FROM translation_states
         WHERE translation = translations.id AND +step IN ${STEP_IDS_THROUGH_STEP})
     WHERE made_by IN ${STEP_IDS_THROUGH_STEP} AND function = @name AND ${RETIRING_STEP} IS NULL
     ORDER BY id`,
    { step, name },
  );
  return rows.map(deserializeTranslation);
}

/** Returns the translations in the module of `step` that match either of `ids`, in any revision. */
export function selectTranslationsById(
  store: Store,
  step: number,
  ids: { id: number | null; localId: string | null },
): TranslationMatch[] {
  const rows = store.all<TranslationRecord & { is_created: number }>(
    `SELECT id, function, local_id, made_by, made_by IN ${STEP_IDS_THROUGH_STEP} AS is_created,
       ${RETIRING_STEP} AS retired_by
     FROM translations
     WHERE made_by IN (SELECT id FROM steps WHERE module = (SELECT module FROM steps WHERE id = @step))
       AND (id = @id OR local_id = @localId)
     ORDER BY id`,
    { step, id: ids.id, localId: ids.localId },
  );
  return rows.map(deserializeTranslationMatch);
}

/** Stores `states` as the translations of function `name` at the new step `step`. Existing IDs are preserved. */
export function syncTranslations(store: Store, step: number, name: string, states: readonly TranslationState[]): void {
  const previousIds = new Map(selectTranslations(store, step, name).map(({ localId, id }) => [localId, id]));
  const insertTranslation = (localId: string): number =>
    store.run('INSERT INTO translations (function, local_id, made_by) VALUES (?, ?, ?)', name, localId, step);
  const ids = new Map(states.map(({ localId }) => [localId, previousIds.get(localId) ?? insertTranslation(localId)]));
  for (const [localId, id] of previousIds) {
    if (!ids.has(localId)) store.run('INSERT INTO translation_retirements VALUES (?, ?)', id, step);
  }
  for (const { localId, sourceKey, guards, count, next, block } of states) {
    const nextId = next === null ? null : (ids.get(next) ?? null);
    const values = [ids.get(localId), step, sourceKey, JSON.stringify(guards), count, nextId, block];
    store.run('INSERT OR REPLACE INTO translation_states VALUES (?, ?, ?, ?, ?, ?, ?)', values);
  }
}
