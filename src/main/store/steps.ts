import type { StepSummary } from '../../shared/api/steps.ts';
import type { StepRequest } from '../../shared/pass-description.ts';
import { deserializeStep, type StepRecord } from './serializers/records.ts';
import { STORED_REMARK_KINDS } from './serializers/remark.ts';
import { encodeStepRequest } from './serializers/step-request.ts';
import type { Store } from './store.ts';

/** Returns a subquery for the IDs of the steps that `startQuery` selects, and of their ancestors. */
export function buildAncestorQuery(startQuery: string): string {
  return `(WITH RECURSIVE ancestors (id) AS (
      ${startQuery} UNION SELECT parent FROM steps JOIN ancestors USING (id) WHERE parent IS NOT NULL
    ) SELECT id FROM ancestors)`;
}

/** A subquery for the IDs of `@step` and its ancestors. */
export const STEP_IDS_THROUGH_STEP = buildAncestorQuery('SELECT CAST(@step AS INTEGER)');

interface NewStep {
  module: number;
  /** Null for the import, like `request`. */
  parent: number | null;
  request: StepRequest | null;
  /** The profile that annotates the step's IR. The ID is retained after that profile is deleted. */
  profileId: number | null;
}

export function insertStep(store: Store, { module, parent, request, profileId }: NewStep): number {
  const sql = 'INSERT INTO steps (module, parent, request, run, created_at) VALUES (?, ?, ?, ?, ?)';
  return store.run(sql, module, parent, request && encodeStepRequest(request), profileId, Date.now());
}

/** Returns the profile selected at each step, from the import up to and including `step`. */
export function selectProfilesOfSteps(store: Store, step: number): { id: number; profileId: number | null }[] {
  const sql = `SELECT id, run FROM steps WHERE id IN ${STEP_IDS_THROUGH_STEP} ORDER BY id`;
  return store.all<Pick<StepRecord, 'id' | 'run'>>(sql, { step }).map((row) => ({ id: row.id, profileId: row.run }));
}

/** Returns the IDs of the steps from the import up to and including `step`. */
export function selectStepIdsThroughStep(store: Store, step: number): number[] {
  return store.selectColumn(`SELECT id FROM ${STEP_IDS_THROUGH_STEP} ORDER BY id`, { step });
}

/** Returns the steps from the import up to and including `step`. */
export function selectStepsThroughStep(store: Store, step: number): StepSummary[] {
  const rows = store.all<StepRecord>(
    `SELECT id, request, run, created_at,
       (SELECT count(DISTINCT function) FROM changes WHERE step = steps.id) AS changed_function_count,
       (SELECT count(*) FROM remarks WHERE step = steps.id AND verdict = @applied) AS applied_count,
       (SELECT count(*) FROM remarks WHERE step = steps.id AND verdict = @missed) AS missed_count
     FROM steps WHERE id IN ${STEP_IDS_THROUGH_STEP} ORDER BY id`,
    { step, applied: STORED_REMARK_KINDS.applied, missed: STORED_REMARK_KINDS.missed },
  );
  return rows.map(deserializeStep);
}

/** Returns the requests that produce the revision of `step` from the import. */
export function selectRequestsThroughStep(store: Store, step: number): StepRequest[] {
  return selectStepsThroughStep(store, step).flatMap(({ request }) => request ?? []);
}

/** `step` must not be an import step. */
export function selectPreviousStep(store: Store, step: number): number {
  return store.selectColumn<number>('SELECT parent FROM steps WHERE id = ?', step)[0];
}
