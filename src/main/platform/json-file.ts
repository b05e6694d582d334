import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';

const MAX_BYTES = 16 << 20;

/** Parses a small JSON file and validates it against `schema`. `kind` names the file type in errors. */
export function parseJsonFile<T>({ name, bytes }: InputFile, schema: z.ZodType<T>, kind: string, hint: string): T {
  const createError = (reason: string): InputError =>
    new InputError({ file: name, cause: `this is not a ${kind}: ${reason}`, hint });
  if (bytes.length > MAX_BYTES) throw createError('it is larger than the limit of 16 MiB');
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw createError(`it is not JSON (${(error as Error).message.replace(/\s+/g, ' ')})`);
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw createError(path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message);
}
