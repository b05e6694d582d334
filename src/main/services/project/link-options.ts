import type { BuildOption } from '../../../shared/build-options.ts';

/** Each changes only a heuristic of LLVM, and so preserves the meaning of the program. */
const LLVM_OPTIONS: Partial<Record<BuildOption, string[]>> = {
  'ext-tsp': ['-enable-ext-tsp-block-placement'],
  'more-inlining': ['-inline-threshold=600', '-hot-callsite-threshold=8000', '-profile-summary-cutoff-hot=998000'],
  'more-cmov': [
    '-x86-cmov-converter=false',
    '-phi-node-folding-threshold=6',
    '-two-entry-phi-node-folding-threshold=12',
  ],
  'fewer-cmov': ['-disable-select-optimize=false'],
  'tail-duplication': ['-tail-dup-size=12', '-tail-dup-pred-size=1000', '-tail-dup-succ-size=1000'],
  'no-runtime-unroll': ['-unroll-runtime=false'],
  'align-code': ['-align-all-functions=6', '-x86-experimental-pref-innermost-loop-alignment=6'],
};

/** Returns the clang flags that apply `options` to link-time optimization. */
export function getLtoFlags(options: readonly BuildOption[]): string[] {
  return [
    ...(options.includes('o3') ? ['-O3'] : []),
    ...options.flatMap((option) => LLVM_OPTIONS[option] ?? []).map((flag) => `-Wl,-mllvm,${flag}`),
  ];
}
