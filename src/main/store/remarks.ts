import type { RemarkRow } from '../../shared/api/remarks.ts';
import type { Remark } from '../../shared/remark.ts';
import { decodeRemark, encodeRemark, STORED_REMARK_KINDS } from './serializers/remark.ts';
import { STEP_IDS_THROUGH_STEP } from './steps.ts';
import type { Store } from './store.ts';

export function insertRemarks(store: Store, step: number, remarks: readonly Remark[]): void {
  const sql = 'INSERT INTO remarks (step, function, verdict, remark) VALUES (?, ?, ?, ?)';
  for (const remark of remarks) {
    store.run(sql, step, remark.function, STORED_REMARK_KINDS[remark.kind], encodeRemark(remark));
  }
}

/** Returns the remarks of all steps up to and including `step`, in emission order. */
export function selectRemarksThroughStep(store: Store, step: number): (Remark & Pick<RemarkRow, 'step'>)[] {
  const sql = `SELECT step, remark FROM remarks WHERE step IN ${STEP_IDS_THROUGH_STEP} ORDER BY id`;
  const rows = store.all<{ step: number; remark: string }>(sql, { step });
  return rows.map((row) => ({ ...decodeRemark(row.remark), step: row.step }));
}

export function selectAppliedRemarks(store: Store, step: number): Remark[] {
  const sql = 'SELECT remark FROM remarks WHERE step = ? AND verdict = ? ORDER BY id';
  return store
    .all<{ remark: string }>(sql, step, STORED_REMARK_KINDS.applied)
    .map(({ remark }) => decodeRemark(remark));
}
