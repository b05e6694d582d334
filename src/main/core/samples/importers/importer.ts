import type { ProfileBuilder } from '../builder.ts';

export interface ImportContext {
  builder: ProfileBuilder;
  warn(message: string): void;
}

/** Content that violates its format. `message` is in lower case with no trailing period. */
export class MalformedProfileError extends Error {
  override name = 'MalformedProfileError';
}

export interface LineParser {
  /** Returns false if `line`, which has no line terminator, is not part of the format. */
  parseLine(line: string): boolean;
  finish?(): void;
}

interface BaseImporter {
  name: string;
  /** `text` is the start of the content with LF line endings, and `bytes` is the same undecoded. */
  detect(text: string, bytes: Buffer): boolean;
}

/** Reads a stream, in memory that depends only on the number of distinct stacks. */
export interface LineImporter extends BaseImporter {
  createParser(context: ImportContext): LineParser;
}

export interface DocumentImporter extends BaseImporter {
  parseDocument(bytes: Buffer, context: ImportContext): void | Promise<void>;
}

export type Importer = LineImporter | DocumentImporter;

/** Returns `value`, the result of looking up a `kind` of row by `id`. Throws if there is none. */
export function requireRow<T>(value: T | undefined, kind: string, id: unknown): T {
  if (value === undefined) throw new MalformedProfileError(`it refers to ${kind} ${String(id)}, which is not defined`);
  return value;
}
