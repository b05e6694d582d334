import type { CompilerCommand } from './compiler-command.ts';

/**
 * Shell globs of options that tune GCC's optimizer, debug information or diagnostics, and that clang rejects or warns
 * of. None changes the meaning of a program or its ABI, so they can be dropped; clang rejects any other by name.
 */
export const GCC_TUNING_OPTIONS: readonly string[] = [
  ...`ipa-* tree-[a-r]* tree-s[!l]* tree-t* tree-vrp var-tracking* gcse* sched-* schedule-* graphite* loop-block
      loop-interchange loop-nest-optimize loop-parallelize-all loop-strip-mine loop-unroll-and-jam lto-partition=*
      lto-compression-level=* use-linker-plugin vect-cost-model* simd-cost-model* conserve-stack crossjumping
      partial-inlining predictive-commoning split-loops split-paths unswitch-loops peel-loops tracer web
      rename-registers reorder-blocks* reorder-functions devirtualize devirtualize-at-ltrans code-hoisting
      expensive-optimizations guess-branch-probability inline-functions-called-once inline-limit=*
      inline-small-functions align-jumps* align-labels* ira-* modulo-sched* prefetch-loop-arrays strength-reduce
      thread-jumps if-conversion* caller-saves defer-pop lifetime-dse* aggressive-loop-optimizations
      allow-store-data-races profile-correction profile-partial-training analyzer* canonical-system-headers
      concepts-diagnostics-depth=* diagnostics-urls=* diagnostics-show-caret track-macro-expansion* modules-ts
      module-mapper=* deps-format=* deps-file=* deps-target=*`
    .split(/\s+/)
    .flatMap((name) => [`-f${name}`, `-fno-${name}`]),
  '-maccumulate-outgoing-args',
  '-gvariable-location-views',
  '-gno-variable-location-views',
];

const GCC_TUNING_PATTERN = new RegExp(
  `^(${GCC_TUNING_OPTIONS.map((glob) => glob.replaceAll('*', '.*').replace('[!', '[^')).join('|')})$`,
);

/** Adapts a GCC command line to clang. `droppedOptions` are for the caller to report. */
export function translateGccOptions(command: CompilerCommand): { command: CompilerCommand; droppedOptions: string[] } {
  const droppedOptions: string[] = [];
  const translatedArguments = command.arguments.flatMap((argument) => {
    const [option] = argument.words;
    // GCC's value is a job count.
    if (/^-flto=(\d+|auto|jobserver)$/.test(option)) return { ...argument, words: ['-flto'] };
    if (!GCC_TUNING_PATTERN.test(option)) return argument;
    droppedOptions.push(option);
    return [];
  });
  return { command: { ...command, arguments: translatedArguments }, droppedOptions };
}
