import { z } from 'zod';
import type { AssemblyDiff } from '../assembly.ts';
import type { SampleEvent } from '../time.ts';
import { defineCall, declareOutput } from './call.ts';
import { comparisonSchema, versionSchema } from './diffs.ts';
import { functionRefSchema } from './functions.ts';
import { samplesSchema } from './time.ts';

/** One line of an assembly listing: a symbol's name, a label, an inline stack or an instruction. */
export interface AssemblyRow {
  text: string;
  /** The fraction of the function's samples. */
  fraction?: number;
  /** The inline stack, outermost first. */
  locations?: { file: string; line: number }[];
  /** Labels of the blocks with the same source location, hottest first. */
  blocks?: string[];
}

export interface AssemblyView {
  rows: AssemblyRow[];
  /** What the rows are, if not simply the function's code, as sentences. */
  notes: string[];
}

export interface SampledAssemblyView extends AssemblyView {
  event: SampleEvent;
  /** The function's weight, including its inlined copies. */
  weight: number;
  profileWeight: number;
  /** A line includes the code that was inlined at it. */
  lines: { file: string; line: number; fraction: number }[];
}

export const assemblyCalls = {
  /** Fills the cache of the calls below. It is separate so that selecting another function does not cancel it. */
  compileAssembly: defineCall({
    input: z.object({ versions: z.array(versionSchema) }),
    output: declareOutput<true>(),
  }),
  getCompiledAssembly: defineCall({ input: functionRefSchema, output: declareOutput<AssemblyView>() }),
  /** Disassembles the profiled binary. Returns null if the profile has no stack with the function. */
  getSampledAssembly: defineCall({
    input: functionRefSchema.extend({ samples: samplesSchema }),
    output: declareOutput<SampledAssemblyView | null>(),
  }),
  /** Like `getSampledAssembly` for the demangled `name` of a profile's frame, with source lines between the rows. */
  getFrameAssembly: defineCall({
    input: z.object({ samples: samplesSchema, name: z.string() }),
    output: declareOutput<AssemblyView>(),
  }),
  diffAssembly: defineCall({ input: comparisonSchema, output: declareOutput<AssemblyDiff>() }),
};
