import path from 'node:path';

const OPTION_WITH_VALUE =
  /^(-[oCLlAWDFZ]|--(out-dir|emit|print|json|error-format|color|codegen|extern|cap-lints|crate-name|cfg|check-cfg|remap-path-prefix))$/;
/** Options that select outputs or their format. The compile step has its own. */
const OUTPUT_OPTION =
  /^(-o|--(out-dir|emit|print|json|error-format|color|cap-lints)\b|-C(incremental|save-temps)\b|-Z(temps-dir|self-profile))/;
const PROFILE_OPTION = /^-C(profile-generate|profile-use|instrument-coverage)\b/;

export interface RustcFlags {
  /** Write no file outside `--out-dir`, and name no source. */
  flags: string[];
  /** The options that had an effect in the user's command, and have none in `flags`. */
  droppedOptions: string[];
}

/** Parses `words`: rustc's flags, or a whole command line as `cargo build -v` prints it. */
export function parseRustcFlags(words: readonly string[]): RustcFlags {
  const result: RustcFlags = { flags: [], droppedOptions: [] };
  for (let index = path.parse(words[0] ?? '').name === 'rustc' ? 1 : 0; index < words.length; index++) {
    const optionWords = OPTION_WITH_VALUE.test(words[index]) ? words.slice(index, ++index + 1) : [words[index]];
    const option = optionWords
      .join('=')
      .replace(/^(-C|--codegen)=?/, '-C')
      .replace(/^-Z=/, '-Z');
    const isSource = !option.startsWith('-') && option.endsWith('.rs');
    if (PROFILE_OPTION.test(option)) result.droppedOptions.push(option);
    else if (!OUTPUT_OPTION.test(option) && !isSource) result.flags.push(...optionWords);
  }
  return result;
}

/**
 * Returns the clang flags that a later compile or link of a crate's IR needs: its optimization level, and the
 * dependencies and native libraries in `linkArguments`, the output of `rustc --print link-args`.
 */
export function selectRustStoredFlags(flags: readonly string[], linkArguments: string, directory: string): string[] {
  const level = flags.findLast((flag) => /^-O$|opt-level=/.test(flag))?.match(/=([13sz])$/)?.[1];
  const linkWords = Array.from(linkArguments.matchAll(/"((?:\\.|[^"\\])*)"/g), ([, word]) =>
    word.replace(/\\(.)/g, '$1'),
  );
  const libraries = linkWords.flatMap((word, index) => {
    // The standard library is linked as one shared library, which has its own native dependencies.
    if (/[\\/]rustlib[\\/]|[\\/]raw-dylibs$|^-l(gcc_s|util|rt|pthread|m|dl|c)$/.test(word)) return [];
    if (linkWords[index - 1] === '-L') return `-L${path.resolve(directory, word)}`;
    if (word.startsWith('-l')) return word;
    return word.endsWith('.rlib') ? path.resolve(directory, word) : [];
  });
  return [...(level ? [`-O${level}`] : []), ...libraries];
}
