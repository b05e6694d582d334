import { z } from 'zod';
import type { SourceLocation } from '../remark.ts';
import { defineCall, idSchema, pageRangeSchema, declareOutput, type Page } from './call.ts';

/** Counts are null if the profile has no data for the function. */
export interface FunctionStats {
  name: string;
  entryCount: number | null;
  /** Dynamic instruction count. */
  weight: number | null;
  blockCount: number;
}

export interface FunctionRow extends FunctionStats {
  /** Fraction of the module's total `weight`. */
  fraction: number | null;
  /** True if the queried step or an earlier step added or changed the function. */
  changed: boolean;
}

/** A function's symbol name and demangled names. They are equal if the symbol is not mangled. */
export interface WithDisplayName {
  name: string;
  /** Demangled, without parameters or template arguments. */
  displayName: string;
  /** Fully demangled name. */
  signature: string;
}

export interface ListedFunction extends FunctionRow, WithDisplayName {
  /** `displayName` without the qualifiers that neither fit nor distinguish it from the other rows of its page. */
  abbreviation: string;
}

export interface BlockDetail {
  label: string;
  count: number | null;
  estimated: boolean;
  text: string;
  /** For each line of `text`: its source location, followed by the call sites that it was inlined at. */
  sources: SourceLocation[][];
  predecessors: Neighbor[];
  successors: Neighbor[];
  probes: ProbeNote[];
}

/** One probe result, as display text. */
export interface ProbeNote {
  /** The line of `BlockDetail.text`, from 1. */
  line: number;
  title: string;
  text: string;
}

export interface Neighbor {
  label: string;
  count: number | null;
}

/** Identifies function `name` in the revision of `step`. */
export const functionRefSchema = z.object({ step: idSchema, name: z.string() });

export const functionCalls = {
  /** Demangles symbols that belong to no module, such as those of a profile. */
  listShortNames: defineCall({ input: z.object({ names: z.array(z.string()) }), output: declareOutput<string[]>() }),
  listFunctions: defineCall({
    input: pageRangeSchema.extend({
      step: idSchema,
      filter: z.string().optional(),
      changedOnly: z.boolean().optional(),
    }),
    output: declareOutput<Page<ListedFunction>>(),
  }),
  /** Returns null if the revision has no function `name`. */
  describeFunction: defineCall({
    input: functionRefSchema,
    output: declareOutput<(FunctionRow & WithDisplayName) | null>(),
  }),
  /** Returns null if the function has no block with the label `block`. */
  describeBlock: defineCall({
    input: functionRefSchema.extend({ block: z.string() }),
    output: declareOutput<BlockDetail | null>(),
  }),
};
