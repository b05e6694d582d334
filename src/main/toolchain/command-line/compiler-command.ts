import path from 'node:path';
import { getOptionRole, hasSeparateValue, type OptionRole } from './option-roles.ts';
import { expandResponseFiles } from './response-files.ts';

/** `source` is compiled to LLVM IR, `other-source` (assembly, headers, standard input) is not, and `input` is linked. */
export type ArgumentRole = OptionRole | 'source' | 'other-source' | 'input';

/** One option with its value, or one file. */
export interface CompilerArgument {
  role: ArgumentRole;
  words: string[];
  /** For a source file, the `-x` language in effect, if any. */
  language?: string;
}

/** A GCC or clang command line, without the driver. Every word is kept, in order. */
export interface CompilerCommand {
  /** `other` covers queries, preprocessing, syntax checks, precompiled headers and `-S`. */
  mode: 'compile' | 'link' | 'other';
  directory: string;
  arguments: CompilerArgument[];
}

const IR_SOURCE_EXTENSION = /\.(c|i|C|cc|cp|cpp|CPP|cxx|c\+\+|ii|m|mm)$/;
const IR_SOURCE_LANGUAGE = /^(objective-)?c(\+\+)?$|^(c\+\+-)?cpp-output$/;
const HEADER_EXTENSION = /\.(h|H|hh|hpp|hxx)$/;
const OTHER_SOURCE_EXTENSION = /\.(s|S|sx|asm|cu|cppm|ll|f|f90|F|F90)$/;

export function parseCompilerCommand(commandWords: readonly string[], directory: string): CompilerCommand {
  const words = expandResponseFiles(commandWords, directory);
  const parsedArguments: CompilerArgument[] = [];
  let language: string | undefined;
  let isAfterSeparator = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    if (word === '--' && !isAfterSeparator) {
      isAfterSeparator = true;
    } else if (isAfterSeparator || word === '-' || !word.startsWith('-')) {
      parsedArguments.push({ role: getFileRole(word, language), words: [word], language });
    } else {
      const hasValue = hasSeparateValue(word) && index + 1 < words.length;
      const option = { role: getOptionRole(word), words: hasValue ? [word, words[++index]] : [word] };
      if (option.role === 'language') language = getValue(option) === 'none' ? undefined : getValue(option);
      parsedArguments.push(option);
    }
  }
  return { mode: getMode(parsedArguments), directory, arguments: parsedArguments };
}

/** The value of a one-letter option such as `-o`, `-l` or `-L`, whether joined or separate. */
export function getValue({ words }: CompilerArgument): string {
  return words[1] ?? words[0].slice(2);
}

export function selectArguments(command: CompilerCommand, ...roles: ArgumentRole[]): CompilerArgument[] {
  return command.arguments.filter(({ role }) => roles.includes(role));
}

export function selectWords(command: CompilerCommand, ...roles: ArgumentRole[]): string[] {
  return selectArguments(command, ...roles).flatMap(({ words }) => words);
}

export function toWords(command: CompilerCommand): string[] {
  return command.arguments.flatMap(({ words }) => words);
}

/** The absolute path that `command` writes: the executable, or the object file of `source`. */
export function getOutputPath(command: CompilerCommand, source?: CompilerArgument): string {
  const output = selectArguments(command, 'output').at(-1);
  const defaultName = source ? `${path.parse(source.words[0]).name}.o` : 'a.out';
  return path.resolve(command.directory, output ? getValue(output) : defaultName);
}

function getFileRole(file: string, language: string | undefined): ArgumentRole {
  if (file === '-') return 'other-source';
  if (language !== undefined) return IR_SOURCE_LANGUAGE.test(language) ? 'source' : 'other-source';
  if (IR_SOURCE_EXTENSION.test(file)) return 'source';
  return OTHER_SOURCE_EXTENSION.test(file) || HEADER_EXTENSION.test(file) ? 'other-source' : 'input';
}

function getMode(parsedArguments: readonly CompilerArgument[]): CompilerCommand['mode'] {
  const files = parsedArguments.filter(({ role }) => role === 'source' || role === 'other-source' || role === 'input');
  const isHeader = ({ words, language }: CompilerArgument): boolean =>
    language?.endsWith('-header') ?? HEADER_EXTENSION.test(words[0]);
  const modeFlags = parsedArguments.filter(({ role }) => role === 'mode').map(({ words }) => words[0]);
  if (files.every(isHeader) || modeFlags.some((flag) => flag !== '-c')) return 'other';
  return modeFlags.length > 0 ? 'compile' : 'link';
}
