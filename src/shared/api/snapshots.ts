import { z } from 'zod';
import type { GraphView } from '../graph.ts';
import { defineCall, idSchema, declareOutput } from './call.ts';
import { functionRefSchema } from './functions.ts';
import { graphOptionsSchema } from './graphs.ts';
import type { Listing } from './navigation.ts';

/** The state of a function after one pass of the compiler that produced the dump. */
export interface SnapshotInfo {
  /** Unique within the function. */
  name: string;
  blockCount: number;
  /** True if the snapshot differs from the previous one, or is the first. */
  changed: boolean;
  /** True for the snapshot that Hotbench's passes use as input. */
  isInput: boolean;
}

export const snapshotCalls = {
  /** In the compiler's pass order. Empty for formats without snapshots. */
  listSnapshots: defineCall({ input: functionRefSchema, output: declareOutput<SnapshotInfo[]>() }),
  viewSnapshot: defineCall({
    input: functionRefSchema.extend({ snapshot: z.int().min(0), options: graphOptionsSchema }),
    output: declareOutput<Listing & { graph: GraphView }>(),
  }),
  hasSampleCounts: defineCall({ input: z.object({ step: idSchema }), output: declareOutput<boolean>() }),
};
