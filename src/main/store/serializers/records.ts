import type { StepSummary } from '../../../shared/api/steps.ts';
import type { TranslationMatch, TranslationRow } from '../../../shared/api/translations.ts';
import type { StoredProfile } from '../../../shared/profiles.ts';
import type { Change } from '../../core/ir/module.ts';
import type { FunctionCounts } from '../function-counts.ts';
import type { StoredModule } from '../modules.ts';
import { decodeOrigins } from './origins.ts';
import { decodeMatchSummary } from './profile-match.ts';
import { decodeStepRequest } from './step-request.ts';

/** A row of `modules`. */
export interface ModuleRecord {
  id: number;
  name: string;
  format: 'llvm' | 'ion' | 'hhvm';
  snapshot: string | null;
  head: number;
  branch: number;
  run: number | null;
}

export function deserializeModule(record: ModuleRecord): StoredModule {
  return {
    id: record.id,
    name: record.name,
    format: record.format,
    snapshot: record.snapshot,
    head: record.head,
    branchId: record.branch,
    profileId: record.run,
  };
}

/** A row of `runs`, without its large columns. */
export interface ProfileRecord {
  id: number;
  module: number;
  name: string;
  created_at: number;
  command: string | null;
  note: string;
  fit_summary: string;
}

export function deserializeProfile(record: ProfileRecord): StoredProfile {
  return {
    id: record.id,
    module: record.module,
    name: record.name,
    createdAt: record.created_at,
    command: record.command,
    note: record.note,
    match: decodeMatchSummary(record.fit_summary),
  };
}

/** A row of `function_counts`, without `profile`. */
export interface FunctionCountsRecord {
  function: string;
  entry_count: number | null;
  weight: number | null;
}

export function deserializeFunctionCounts(record: FunctionCountsRecord): FunctionCounts {
  return {
    name: record.function,
    entryCount: record.entry_count,
    weight: record.weight,
  };
}

/** A row of `steps`, with counts from `changes` and `remarks`. */
export interface StepRecord {
  id: number;
  request: string | null;
  run: number | null;
  created_at: number;
  changed_function_count: number;
  applied_count: number;
  missed_count: number;
}

export function deserializeStep(record: StepRecord): StepSummary {
  return {
    id: record.id,
    request: record.request === null ? null : decodeStepRequest(record.request),
    profileId: record.run,
    createdAt: record.created_at,
    changedFunctionCount: record.changed_function_count,
    appliedCount: record.applied_count,
    missedCount: record.missed_count,
  };
}

/** The columns of `changes` that a replay needs. */
export interface ChangeRecord {
  key: string;
  text: string | null;
  origins: string | null;
}

export function deserializeChange(record: ChangeRecord): Change {
  return {
    key: record.key,
    text: record.text,
    origins: record.origins === null ? undefined : decodeOrigins(record.origins),
  };
}

/** A row of `translations`, with the step that has retired it in one revision. */
export interface TranslationRecord {
  id: number;
  function: string;
  local_id: string;
  made_by: number;
  retired_by: number | null;
}

export function deserializeTranslationMatch(record: TranslationRecord & { is_created: number }): TranslationMatch {
  return {
    id: record.id,
    function: record.function,
    localId: record.local_id,
    createdBy: record.made_by,
    retiredBy: record.retired_by,
    live: record.is_created === 1 && record.retired_by === null,
  };
}

/** A row of `translations`, joined with a row of `translation_states`. */
export interface TranslationStateRecord extends Omit<TranslationRecord, 'retired_by'> {
  source_key: string;
  guards: string;
  count: number | null;
  next: number | null;
  block: string;
}

export function deserializeTranslation(record: TranslationStateRecord): TranslationRow {
  return {
    id: record.id,
    function: record.function,
    localId: record.local_id,
    sourceKey: record.source_key,
    guards: JSON.parse(record.guards),
    count: record.count,
    next: record.next,
    block: record.block,
    createdBy: record.made_by,
  };
}
