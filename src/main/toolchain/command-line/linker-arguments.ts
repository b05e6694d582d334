import type { CompilerArgument } from './compiler-command.ts';

/** Linker options that name a file to write. */
const SIDE_OUTPUT_OPTION = /^--?(Map|dependency-file|out-implib|why-extract|print-archive-stats|reproduce)(=|$)/;
const LINKER_INPUT = /^[^-].*\.(a|o)$/;

/**
 * Splits `-Wl,A,B` into `-Xlinker A -Xlinker B`, and gives the archives, libraries and output files among those
 * their roles.
 */
export function splitLinkerArguments(compilerArguments: readonly CompilerArgument[]): CompilerArgument[] {
  let previousWord = '';
  return compilerArguments.flatMap((argument) => {
    const [option, value] = argument.words;
    if (option !== '-Xlinker' && !option.startsWith('-Wl,')) return argument;
    return (option === '-Xlinker' ? [value] : option.split(',').slice(1)).map((word): CompilerArgument => {
      const isOutputPath = SIDE_OUTPUT_OPTION.test(previousWord) && !previousWord.includes('=');
      const isExcludedLibrary = /^--?exclude-libs$/.test(previousWord);
      previousWord = word;
      if (isOutputPath || SIDE_OUTPUT_OPTION.test(word)) return { role: 'side-output', words: ['-Xlinker', word] };
      if (LINKER_INPUT.test(word) && !isExcludedLibrary) return { role: 'input', words: [word] };
      return word.startsWith('-l') ? { role: 'library', words: [word] } : { role: 'linker', words: ['-Xlinker', word] };
    });
  });
}
