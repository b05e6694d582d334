import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors.ts';

const MAX_NESTING_DEPTH = 16;

/** GCC's syntax: unlike in a shell, a backslash escapes inside both kinds of quotation marks, and `#` starts no comment. */
const WORD = /(?:\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\s\\"'])+/gs;
const QUOTED_PART = /\\(.)|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'/gs;

/** Replaces each `@file` in `words` with the file's words. As in GCC, a word that names no file is kept. */
export function expandResponseFiles(words: readonly string[], directory: string, depth = 0): string[] {
  return words.flatMap((word) => {
    const file = word.startsWith('@') ? path.resolve(directory, word.slice(1)) : null;
    if (file === null || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return word;
    if (depth === MAX_NESTING_DEPTH) {
      const cause = `response files are nested more than ${MAX_NESTING_DEPTH} levels deep`;
      throw new InputError({ file, cause, hint: 'Check whether the file includes itself.' });
    }
    const fileWords = new TextDecoder().decode(fs.readFileSync(file)).match(WORD) ?? [];
    return expandResponseFiles(fileWords.map(unquoteWord), directory, depth + 1);
  });
}

export function formatResponseFile(words: readonly string[]): string {
  return words.map((word) => `"${word.replace(/["\\]/g, '\\$&')}"\n`).join('');
}

function unquoteWord(word: string): string {
  return word.replace(
    QUOTED_PART,
    (_, escaped?: string, doubleQuoted?: string, singleQuoted = '') =>
      escaped ?? (doubleQuoted ?? (singleQuoted as string)).replace(/\\(.)/gs, '$1'),
  );
}
