import { z } from 'zod';
import type { SampleEvent, StoredTimeProfile, TimeBreakdown, TimeCategory } from '../time.ts';
import { declareOutput, defineCall, idSchema, pageRangeSchema, type Page } from './call.ts';
import type { CodeLocation } from './navigation.ts';
import { profileNameSchema } from './profile-name.ts';

const timeFilterSchema = z.object({
  event: z.string().optional(),
  thread: z.string().optional(),
  process: z.string().optional(),
  library: z.string().optional(),
});
export type TimeFilter = z.output<typeof timeFilterSchema>;

export const samplesSchema = z.object({ timeProfile: idSchema, filter: timeFilterSchema });
export type Samples = z.output<typeof samplesSchema>;

/** Identifies a call tree. Node indexes are valid only together with it. */
const timeViewSchema = samplesSchema.extend({
  isInverted: z.boolean(),
  /** The time profile to compare with. */
  baseline: idSchema.optional(),
});
export type TimeView = z.output<typeof timeViewSchema>;

const nodeSchema = z.int().min(0);
const highlightSchema = z.object({
  /** Words that a matching function's name contains. */
  search: z.string(),
  /** A function of the module. */
  selectedFunction: z.string().nullable(),
});
export type TimeHighlight = z.output<typeof highlightSchema>;

export interface FilterChoice {
  value: string;
  label: string;
}

export interface TimeFunction {
  /** Demangled. */
  name: string;
  shortName: string;
  library: string;
  category: TimeCategory;
  isMatch: boolean;
  isSelected: boolean;
}

export interface TimeNode {
  node: number;
  depth: number;
  self: number;
  total: number;
  /** The total of the same stack in the baseline. */
  baseline?: number;
}

export interface FlameBox extends TimeNode {
  /** Indexes `functions`. */
  function: number;
  /** Fractions of the graph's width. */
  x: number;
  width: number;
}

export interface TimeTotals {
  event: SampleEvent;
  total: number;
  baselineTotal: number | null;
  /** The weight of the stacks that contain a match of the search. */
  matchedTotal: number;
  /** Whether the stacks were estimated from a call graph. */
  isEstimate: boolean;
}

export interface FlameGraph extends TimeTotals {
  /** In preorder: the ancestors of the zoomed node at full width, then its subtree. */
  boxes: FlameBox[];
  functions: TimeFunction[];
}

export interface CallTreeRow extends TimeNode, TimeFunction {
  hasChildren: boolean;
  isExpanded: boolean;
  /** The row index of the parent, or -1. */
  parentIndex: number;
}

export interface TimeLocation extends CodeLocation {
  source?: { file: string; line: number };
}

export const timeCalls = {
  /** Oldest first. `activeId` is that of `module`. */
  listTimeProfiles: defineCall({
    input: z.object({ module: idSchema.optional() }),
    output: declareOutput<{ profiles: StoredTimeProfile[]; activeId: number | null }>(),
  }),
  activateTimeProfile: defineCall({
    input: z.object({ module: idSchema, timeProfile: idSchema }),
    output: declareOutput(),
  }),
  renameTimeProfile: defineCall({
    input: z.object({ timeProfile: idSchema, name: profileNameSchema }),
    output: declareOutput(),
  }),
  removeTimeProfile: defineCall({ input: z.object({ timeProfile: idSchema }), output: declareOutput() }),
  /** Stores the sum of `timeProfiles` as a new time profile and returns its ID. */
  mergeTimeProfiles: defineCall({
    input: z.object({ timeProfiles: z.array(idSchema).min(2), name: profileNameSchema.optional() }),
    output: declareOutput<number>(),
  }),
  /** Adds the symbols of `path`, a copy of a profiled binary. */
  locateProfiledBinary: defineCall({
    input: z.object({ timeProfile: idSchema, path: z.string() }),
    output: declareOutput(),
    getReadPaths: ({ path }) => [path],
  }),
  /** The heaviest values of each filter. */
  listTimeFilters: defineCall({
    input: z.object({ timeProfile: idSchema }),
    output: declareOutput<Record<keyof TimeFilter, FilterChoice[]>>(),
  }),
  getTimeBreakdown: defineCall({
    input: samplesSchema,
    output: declareOutput<TimeBreakdown>(),
  }),
  /** Omits boxes that are narrower than `minWidth`, and the narrowest of too many. */
  getFlameGraph: defineCall({
    input: highlightSchema.extend({ view: timeViewSchema, root: nodeSchema, minWidth: z.number().positive() }),
    output: declareOutput<FlameGraph>(),
  }),
  /** Siblings are sorted by descending total. `toggledNodes` are expanded if collapsed by default, and vice versa. */
  listCallTreeRows: defineCall({
    input: highlightSchema.extend({
      view: timeViewSchema,
      toggledNodes: z.array(nodeSchema),
      ...pageRangeSchema.shape,
    }),
    output: declareOutput<Page<CallTreeRow> & TimeTotals>(),
  }),
  /** Finds the code of a call tree's node, or of a named function, in the revision `step`. Null if it has none. */
  findTimeLocation: defineCall({
    input: z.object({
      step: idSchema,
      target: z.union([
        z.object({ view: timeViewSchema, node: nodeSchema }),
        z.object({ timeProfile: idSchema, name: z.string(), file: z.string().optional(), line: z.int().optional() }),
      ]),
    }),
    output: declareOutput<TimeLocation | null>(),
  }),
};
