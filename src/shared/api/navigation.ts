import { z } from 'zod';
import type { Weighted } from '../graph.ts';
import { defineCall, idSchema, declareOutput } from './call.ts';
import { functionRefSchema, type WithDisplayName } from './functions.ts';

/** A navigation target in a revision. */
export interface CodeLocation {
  function: string;
  block?: string;
  /** A value defined in `block`, as printed in the IR. */
  valueName?: string;
}

/** The block of one revision that corresponds to a block of another. */
export interface BlockCounterpart {
  label: string;
  /** `moved`: it has that block's code under another label. `nearest`: the code is gone, and this block replaces or precedes it. */
  relation: 'same' | 'moved' | 'nearest';
}

export interface SearchResult extends CodeLocation {
  kind: 'function' | 'block' | 'value';
  title: string;
  detail: string;
}

export interface CallRow extends WithDisplayName {
  /** True if the module contains the function's definition. */
  isDefined: boolean;
  count: number | null;
  siteCount: number;
  /** True if some calls are indirect and were resolved from a value profile. */
  indirect: boolean;
  /** Label of the caller's block that contains the hottest call site. */
  block: string;
}

/** A function's text and the line range of each block. Ranges are 1-based and inclusive. */
export interface Listing {
  text: string;
  blocks: (Weighted & { label: string; from: number; to: number })[];
}

export interface SourceLine extends Weighted {
  line: number;
  /** Labels of the blocks that contain code from `line`, hottest first. */
  blocks: string[];
}

export interface SourceView {
  /** All source files of the function: the defining file first, then by descending weight. */
  files: string[];
  file: string;
  /** Null if the file was not found. */
  text: string | null;
  /** The resolved path, or the expected path if the file was not found. */
  path: string;
  /** True if the file differs from the one that was compiled. `lines` is then empty. */
  isEdited: boolean;
  lines: SourceLine[];
}

/** A definition that is not code, such as a global variable or a metadata node, is returned as `text`. */
export type Definition = CodeLocation | { text: string };

export const navigationCalls = {
  /** Searches the revision's functions, and the blocks and values of function `name`. Sorted by relevance. */
  searchSymbols: defineCall({
    input: z.object({ step: idSchema, name: z.string().nullable(), text: z.string() }),
    output: declareOutput<SearchResult[]>(),
  }),
  /** Resolves `operand`, such as `%7`, `@f`, `#7` or `block 7`, to its definition. */
  findDefinition: defineCall({
    input: functionRefSchema.extend({ operand: z.string() }),
    output: declareOutput<Definition | null>(),
  }),
  /** Maps `block`, a label in the revision of `sourceStep`, to the revision of `step`. */
  findBlockCounterpart: defineCall({
    input: functionRefSchema.extend({ sourceStep: idSchema, block: z.string() }),
    output: declareOutput<BlockCounterpart | null>(),
  }),
  /** Sorted by descending `count`. */
  listCalls: defineCall({
    input: functionRefSchema,
    output: declareOutput<{ callers: CallRow[]; callees: CallRow[] }>(),
  }),
  getFunctionListing: defineCall({ input: functionRefSchema, output: declareOutput<Listing | null>() }),
  /** Returns null without debug info. The directories of the user-selected `locatedPaths` are searched first. */
  getFunctionSource: defineCall({
    input: functionRefSchema.extend({ file: z.string().optional(), locatedPaths: z.array(z.string()) }),
    output: declareOutput<SourceView | null>(),
    getReadPaths: ({ locatedPaths }) => locatedPaths,
  }),
};
