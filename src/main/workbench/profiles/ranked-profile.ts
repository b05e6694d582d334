import type { ProfileMatch } from '../../../shared/profile-match.ts';
import type { Module } from '../../core/ir/module.ts';
import type { FunctionProfile, Profile } from '../../core/profile/profile.ts';
import { insertFunctionCounts, selectFunctionCounts, selectFunctionProfiles } from '../../store/function-counts.ts';
import type { FunctionCounts, ProfilePart } from '../../store/function-counts.ts';
import {
  insertProfile,
  selectOriginalMatch,
  selectProfileProperties,
  selectProfileSummaries,
} from '../../store/profiles.ts';
import type { NewProfile } from '../../store/profiles.ts';
import type { Store } from '../../store/store.ts';
import { rankFunctions } from '../../services/ranking.ts';
import type { TaskContext } from '../../services/task-context.ts';

/** A profile with precomputed function weights, so that ranking needs no parsing. */
export interface RankedProfile extends Profile {
  readonly functionCounts: readonly FunctionCounts[];
}

/** A profile as it was first stored, with the weights of that build. Every later build is matched against it. */
export interface OriginalProfile extends RankedProfile {
  /** Reports the counts that were already lost then. Null for an embedded profile. */
  readonly match: ProfileMatch | null;
}

export type ProfileLabels = Pick<NewProfile, 'name' | 'command' | 'note' | 'createdAt' | 'match'>;

/** Extracts the profile embedded in `module`. Without `module.profiles`, only function weights are extracted. */
export function extractProfile(module: Module, context?: Pick<TaskContext, 'warn' | 'progress'>): RankedProfile {
  const { profiles } = module;
  const functions = new Map<string, FunctionProfile>();
  if (!profiles)
    return { functionCounts: rankFunctions(module, context), functions, summary: null, isSampled: !!module.countUnit };
  const functionCounts = rankFunctions(module, context, (func) => {
    functions.set(func.name, profiles.readFunctionProfile(func.name, func));
  });
  for (const { name, entryCount } of functionCounts) {
    if (entryCount === 0) functions.set(name, profiles.readFunctionProfile(name, null));
  }
  return { functionCounts, functions, ...profiles.readSummary() };
}

export function loadProfile(store: Store, id: number, part: ProfilePart = 'matched'): Profile {
  return { functions: selectFunctionProfiles(store, id, part), ...selectProfileProperties(store, id) };
}

export function loadOriginalProfile(store: Store, id: number): OriginalProfile {
  return {
    ...loadProfile(store, id, 'original'),
    functionCounts: selectFunctionCounts(store, id, 'original'),
    match: selectOriginalMatch(store, id),
  };
}

/**
 * Stores all of `original`. `matchedCounts` names its functions that apply to `module`, with their weights there.
 * Must run in a transaction. Appends a number to `labels.name` if `module` already has a profile of that name.
 */
export function saveProfile(
  store: Store,
  module: number,
  original: OriginalProfile,
  labels: ProfileLabels,
  matchedCounts = original.functionCounts,
): number {
  const usedNames = new Set(selectProfileSummaries(store, module).map(({ name }) => name));
  let { name } = labels;
  for (let suffix = 2; usedNames.has(name); suffix++) name = `${labels.name} ${suffix}`;
  const { summary, isSampled, match: originalMatch } = original;
  const id = insertProfile(store, module, { ...labels, name, summary, isSampled, originalMatch });
  insertFunctionCounts(store, id, { original: original.functionCounts, matched: matchedCounts }, original.functions);
  return id;
}
