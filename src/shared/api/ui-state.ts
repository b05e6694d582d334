import { z } from 'zod';
import { defineCall, declareOutput } from './call.ts';

const key = z.string().max(200);

/** Persists the UI state that is restored at startup. */
export const uiStateCalls = {
  /** Returns undefined if `key` has no value. */
  readUiState: defineCall({ input: z.object({ key }), output: declareOutput<unknown>() }),
  writeUiState: defineCall({
    input: z.object({ key, value: z.json() as z.ZodType<unknown> }),
    output: declareOutput(),
  }),
};
