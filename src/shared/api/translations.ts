import { z } from 'zod';
import { defineCall, idSchema, pageRangeSchema, declareOutput, type Page } from './call.ts';
import { functionRefSchema } from './functions.ts';

/** The state of a translation in one revision. */
export interface TranslationRow {
  /** Workspace ID: stable and never reused. */
  id: number;
  function: string;
  /** Format-specific ID. */
  localId: string;
  sourceKey: string;
  guards: string[];
  count: number | null;
  /** `id` of the chain member that is tried when a guard fails. */
  next: number | null;
  block: string;
  createdBy: number;
}

export interface ChainRow {
  sourceKey: string;
  /** Head first. `fraction` is the member's `count` divided by `hitCount`. */
  members: (Pick<TranslationRow, 'id' | 'localId' | 'guards' | 'count' | 'block'> & { fraction: number | null })[];
  hitCount: number | null;
  /** Expected guard tests per entry. */
  guardTestsPerEntry: number | null;
  /** The state before the last step that changed the members or their order, or null if no step did. */
  before: { step: number; members: number; guardTestsPerEntry: number | null } | null;
}

/** A translation that matches a searched ID. */
export interface TranslationMatch extends Pick<TranslationRow, 'id' | 'function' | 'localId' | 'createdBy'> {
  /** ID of the step that has retired the translation in this revision. */
  retiredBy: number | null;
  /** True if the translation exists in the revision: already created and not yet retired. */
  live: boolean;
}

export const translationCalls = {
  /** Hottest first. Single-member chains come last. */
  listChains: defineCall({
    input: pageRangeSchema.extend(functionRefSchema.shape),
    output: declareOutput<Page<ChainRow>>(),
  }),
  /** Returns the chain that contains translation `member`, or null if the revision has no such translation. */
  describeChain: defineCall({
    input: functionRefSchema.extend({ member: idSchema }),
    output: declareOutput<ChainRow | null>(),
  }),
  /** Searches all revisions, live matches first. An `id` like `T12` is a workspace ID; any other is a `localId`. */
  findTranslations: defineCall({
    input: z.object({ step: idSchema, id: z.string() }),
    output: declareOutput<TranslationMatch[]>(),
  }),
};
