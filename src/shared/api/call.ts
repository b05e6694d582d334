import { z } from 'zod';
import type { Trial } from '../search.ts';

/** Definition of an IPC call from the renderer. */
export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  /** Phantom field that carries the output type. */
  output: Output | undefined;
  /** Returns the paths that the call reads. The call is rejected unless the user selected each of them. */
  getReadPaths?(input: z.output<Input>): string[];
  /** Returns the paths that the call writes, which are checked in the same way. */
  getWritePaths?(input: z.output<Input>): string[];
}

export function defineCall<Input extends z.ZodType, Output>(definition: Call<Input, Output>): Call<Input, Output> {
  return definition;
}

export function declareOutput<Output = undefined>(): Output | undefined {
  return undefined;
}

export type InputOf<C> = C extends Call<infer Input, unknown> ? z.output<Input> : never;
export type OutputOf<C> = C extends Call<z.ZodType, infer Output> ? Output : never;

export const emptyInputSchema = z.object({});
export const idSchema = z.int().positive();

const MAX_PAGE_ROWS = 1000;
export const pageRangeSchema = z.object({ offset: z.int().min(0), limit: z.int().min(1).max(MAX_PAGE_ROWS) });

export interface Page<Row> {
  /** Row count across all pages. */
  totalCount: number;
  rows: Row[];
}

export interface Failure {
  /** `input` is an error that the user can correct; `bug` is an internal error. */
  kind: 'input' | 'cancelled' | 'bug';
  message: string;
}

/** IPC preserves only the `message` of a thrown error, so failures are returned as data. */
export type Reply<Value = unknown> = { ok: true; value: Value } | { ok: false; failure: Failure };

export interface Progress {
  label: string;
  /** In [0, 1], or null if progress is indeterminate. */
  fraction: number | null;
  /** Output of the user's program since the previous report. */
  output?: string;
  /** The search's trials so far. */
  trials?: Trial[];
}
