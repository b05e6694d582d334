import { z } from 'zod';
import type { FunctionMatchSummary } from '../profile-match.ts';
import type { GraphView } from '../graph.ts';
import { MAX_PROFILE_WEIGHT, type ProfileComparison, type StoredProfile } from '../profiles.ts';
import { defineCall, idSchema, pageRangeSchema, declareOutput, type Page } from './call.ts';
import type { WithDisplayName } from './functions.ts';
import { graphOptionsSchema } from './graphs.ts';
import { profileNameSchema } from './profile-name.ts';

const profilePairSchema = z.object({ step: idSchema, first: idSchema, second: idSchema });

export interface ProfileDiffGraph extends GraphView {
  /** By node ID: -1 if executed only in the first profile, 1 if only in the second, or null if unknown. */
  shifts: Record<string, number | null>;
}

export const profileCalls = {
  /** Oldest first. */
  listProfiles: defineCall({ input: z.object({ module: idSchema }), output: declareOutput<StoredProfile[]>() }),
  /** Lists the functions that the profile does not match, hottest first. */
  listUnmatchedFunctions: defineCall({
    input: pageRangeSchema.extend({ profileId: idSchema }),
    output: declareOutput<Page<FunctionMatchSummary & WithDisplayName>>(),
  }),
  /** Activates the profile for displaying, optimizing and exporting its module. */
  selectProfile: defineCall({ input: z.object({ profile: idSchema }), output: declareOutput() }),
  renameProfile: defineCall({
    input: z.object({ profile: idSchema, name: profileNameSchema }),
    output: declareOutput(),
  }),
  removeProfile: defineCall({ input: z.object({ profile: idSchema }), output: declareOutput() }),
  /** Stores the weighted sum of `parts` as a new profile and returns its ID. */
  mergeProfiles: defineCall({
    input: z.object({
      parts: z.array(z.object({ profileId: idSchema, weight: z.number().positive().max(MAX_PROFILE_WEIGHT) })).min(1),
      name: profileNameSchema.optional(),
    }),
    output: declareOutput<number>(),
  }),
  /** The result includes the speculations of all steps through `step`. */
  compareProfiles: defineCall({ input: profilePairSchema, output: declareOutput<ProfileComparison>() }),
  /** Returns null if the revision has no function `name`. */
  getProfileDiffGraph: defineCall({
    input: profilePairSchema.extend({ name: z.string(), options: graphOptionsSchema }),
    output: declareOutput<ProfileDiffGraph | null>(),
  }),
};
