import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isRegularFile } from '../../platform/files.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { readSourceFile } from '../source-files.ts';
import type { TaskContext } from '../task-context.ts';

/** Returns the text of a source line, or null if its file is unavailable. */
export type LineReader = (location: { file: string; line: number }) => string | null;

/** Warns once of each file that was modified after `buildTime`, in milliseconds since the epoch. */
export function createLineReader(buildTime: number, warn: TaskContext['warn']): LineReader {
  const linesByFile = new Map<string, string[]>();
  const readLines = (pathOrUrl: string): string[] => {
    const file = /^file:\/\/\/(?!.*%2f)/i.test(pathOrUrl) ? fileURLToPath(pathOrUrl) : pathOrUrl;
    if (!isRegularFile(file)) return [];
    if (fs.statSync(file).mtimeMs > buildTime)
      warn?.(`${file} is newer than the profiled code, so its lines may have moved`);
    try {
      return readSourceFile(file).text.split(/\r?\n/);
    } catch (error) {
      return ignoreInputError(error) ?? [];
    }
  };
  return ({ file, line }) => {
    if (!linesByFile.has(file)) linesByFile.set(file, readLines(file));
    return linesByFile.get(file)?.[line - 1] ?? null;
  };
}
