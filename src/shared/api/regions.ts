import { z } from 'zod';
import { defineCall, declareOutput } from './call.ts';
import { functionRefSchema } from './functions.ts';

/** The live-in values, live-out values and exits of a region that is extracted into a function. */
export interface Extraction {
  entry: string;
  entryCount: number | null;
  instructionCount: number;
  /** Each entry includes the value's type. */
  inputs: string[];
  outputs: string[];
  /** `block` is null for a return from the function. */
  exits: { block: string | null; count: number | null }[];
}

export interface ExtractionError {
  reason: string;
  blocker?: string;
}

export const regionCalls = {
  describeRegion: defineCall({
    input: functionRefSchema.extend({ blocks: z.array(z.string()).min(1) }),
    output: declareOutput<Extraction | ExtractionError>(),
  }),
};
