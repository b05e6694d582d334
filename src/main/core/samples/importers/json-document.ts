import { z } from 'zod';
import type { ProfileBuilder } from '../builder.ts';
import { NONE } from '../profile.ts';
import { MalformedProfileError, requireRow } from './importer.ts';

/** Parses the object in `bytes`, ignoring lines of log text around it. */
export function parseJsonDocument(bytes: Buffer): unknown {
  const text = new TextDecoder().decode(bytes);
  const start = Math.max(text.search(/^[ \t]*\{\s*"/m), 0);
  let end = text.lastIndexOf('}');
  while (end > 0 && !/^\}[ \t]*(\r|\n|$)/.test(text.slice(end, end + 80))) end = text.lastIndexOf('}', end - 1);
  try {
    return JSON.parse(text.slice(start, end > start ? end + 1 : undefined));
  } catch (error) {
    throw new MalformedProfileError(`the JSON is truncated or invalid (${(error as Error).message})`);
  }
}

export function validateJson<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new MalformedProfileError(`the field "${path.join('.')}" is invalid (${message})`);
}

/** A column of numbers, in which null denotes a missing value. */
export const COLUMN = z.array(z.number().nullish());
export const ID = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((id) => String(id ?? ''));

/** Adds a stack table whose parents precede their children, and returns the lookup of its rows. */
export function addStackTable(
  builder: ProfileBuilder,
  table: { prefix: z.infer<typeof COLUMN>; frame: z.infer<typeof COLUMN> },
  frames: number[],
): (row: number | null | undefined) => number {
  const stacks: number[] = [];
  const getStack = (row?: number | null): number =>
    (row ?? NONE) === NONE ? NONE : requireRow(stacks[row ?? NONE], 'stack', row);
  table.frame.forEach((frame, row) =>
    stacks.push(builder.addStack(getStack(table.prefix[row]), requireRow(frames[frame ?? NONE], 'frame', frame))),
  );
  return getStack;
}
