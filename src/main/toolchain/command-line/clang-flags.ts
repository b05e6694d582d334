import path from 'node:path';
import { join } from 'shlex';
import { parseCompilerCommand, selectArguments } from './compiler-command.ts';
import type { ArgumentRole, CompilerArgument, CompilerCommand } from './compiler-command.ts';
import { translateGccOptions } from './gcc-options.ts';

const LAUNCHER = /^(s?ccache|distcc|icecc|buildcache)(\.exe)?$/;
const DRIVER = /(^|-)(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[\d.]+)?(\.exe)?$/;
/** The compile step sets the mode, source and outputs. */
const REPLACED_ROLES: readonly ArgumentRole[] = ['mode', 'output', 'source', 'dependency', 'side-output', 'profile'];

/** A user's command for one source file, reduced to what clang needs to emit its IR. */
export interface ClangFlags {
  /** The compiler that the command names, if any. */
  driver?: string;
  /** The unmodified command. */
  original: CompilerCommand;
  /** Writes no file, and names no source. */
  command: CompilerCommand;
  /** The options that had an effect in `original`, and have none in `command`. */
  droppedOptions: string[];
}

/** Parses `words`: compiler flags, or a whole command line with its launcher, driver, source and output. */
export function parseClangFlags(words: readonly string[], directory: string): ClangFlags {
  const commandWords = words.slice(words.findIndex((word) => !LAUNCHER.test(path.basename(word))));
  const [firstWord = '-'] = commandWords;
  const driver =
    !firstWord.startsWith('-') && !firstWord.endsWith('.cc') && DRIVER.test(path.basename(firstWord))
      ? firstWord
      : undefined;
  const original = parseCompilerCommand(commandWords.slice(driver ? 1 : 0), directory);
  const { command, droppedOptions } = translateGccOptions(original);
  const isDropped = ({ role, words: [option] }: CompilerArgument): boolean =>
    role === 'side-output' || role === 'profile' || option.startsWith('-gsplit-dwarf');
  const retainedArguments = command.arguments.filter(
    (argument) => !REPLACED_ROLES.includes(argument.role) && !isDropped(argument),
  );
  return {
    driver,
    original,
    command: { ...command, arguments: [...getDriverArguments(driver), ...removePrecompiledHeader(retainedArguments)] },
    droppedOptions: [...droppedOptions, ...command.arguments.filter(isDropped).map((argument) => join(argument.words))],
  };
}

/** Returns the LLVM major version in the path of `driver`, such as 19 for clang-19. */
export function getDriverMajor(driver = ''): number | undefined {
  return Number(/clang(?:\+\+)?-(\d+)|llvm[-@](\d+)/.exec(driver)?.slice(1).join('')) || undefined;
}

/** Returns the flags that write the dependency file that `command` requests, as if it compiled to `output`. */
export function getDependencyFlags(command: CompilerCommand, output: string): string[] {
  const words = selectArguments(command, 'dependency').flatMap((argument) => argument.words);
  const hasOption = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (words.length === 0) return [];
  const { dir, name } = path.parse(output);
  return [
    ...words,
    ...(hasOption(/^-M[TQ]/) ? [] : ['-MQ', output]),
    ...(hasOption(/^-MF|^-Wp,/) ? [] : ['-MF', path.join(dir, `${name}.d`)]),
  ];
}

/** A driver's name implies its language and its target, as in aarch64-linux-gnu-g++. */
function getDriverArguments(driver = ''): CompilerArgument[] {
  const name = path.basename(driver);
  const triple = /^(\w+(?:-[\w.]+){1,3})-(?:g?cc|[gc]\+\+|clang)/.exec(name)?.[1];
  const options = [...(name.includes('++') ? ['--driver-mode=g++'] : []), ...(triple ? [`--target=${triple}`] : [])];
  return options.map((option) => ({ role: 'general', words: [option] }));
}

/** CMake passes both a precompiled header and its source. Only the source is valid for any clang and flags. */
function removePrecompiledHeader(parsedArguments: readonly CompilerArgument[]): CompilerArgument[] {
  const index = parsedArguments.findIndex(({ words }) => words.includes('-include-pch'));
  if (index < 0 || !parsedArguments.some(({ words }) => words.includes('-include'))) return [...parsedArguments];
  return parsedArguments.toSpliced(index, parsedArguments[index].words[0] === '-Xclang' ? 2 : 1);
}
