/** The maximum number of call targets or sizes per site in LLVM's profile format. */
export const MAX_VALUES_PER_SITE = 255;

/** LLVM options that annotate a site with all its values, in place of the three or four most frequent. */
export const ALL_VALUES_OPTIONS = ['icp', 'memop'].map((kind) => `-${kind}-max-annotations=${MAX_VALUES_PER_SITE}`);

export const ALL_VALUES_CLANG_FLAGS = ALL_VALUES_OPTIONS.flatMap((option) => ['-mllvm', option]);
