/** What a result may gain only with the user's consent. */
export const PERMISSIONS = ['heap', 'cpu'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** Gains are reported by category, in this order. */
export const CHOICE_CATEGORIES = ['passes', 'options', 'cpu', 'heap'] as const;
export type ChoiceCategory = (typeof CHOICE_CATEGORIES)[number];

export const CATEGORY_TITLES: Record<ChoiceCategory, string> = {
  passes: 'IR passes',
  options: 'Build options',
  cpu: 'Instruction set',
  heap: 'Heap',
};

interface BuildOptionDescription {
  title: string;
  category: ChoiceCategory;
  /** What the result needs at run time. */
  requirement?: string;
}

const DESCRIPTIONS = {
  probes: { title: 'Probes', category: 'passes' },
  o3: { title: '-O3 at the link', category: 'options' },
  'ext-tsp': { title: 'Ext-TSP block placement', category: 'options' },
  'more-inlining': { title: 'More inlining', category: 'options' },
  'more-cmov': { title: 'More conditional moves', category: 'options' },
  'fewer-cmov': { title: 'Fewer conditional moves', category: 'options' },
  'tail-duplication': { title: 'More tail duplication', category: 'options' },
  'no-runtime-unroll': { title: 'No run-time loop unrolling', category: 'options' },
  'align-code': { title: 'Cache-line alignment of code', category: 'options' },
  bolt: { title: 'BOLT', category: 'options' },
  avx2: { title: 'AVX2 and BMI2', category: 'cpu', requirement: 'an x86-64-v3 processor' },
  'huge-pages': { title: 'Huge pages for the heap', category: 'heap' },
  mimalloc: { title: 'mimalloc with huge pages', category: 'heap', requirement: 'the mimalloc shared library' },
} as const satisfies Record<string, BuildOptionDescription>;

/** Recipes refer to options by these names, so that a recipe can hold no flag. */
export type BuildOption = keyof typeof DESCRIPTIONS;
export const BUILD_OPTIONS: Record<BuildOption, BuildOptionDescription> = DESCRIPTIONS;
export const BUILD_OPTION_NAMES = Object.keys(DESCRIPTIONS) as [BuildOption, ...BuildOption[]];

export function isCategoryAllowed(category: ChoiceCategory, permissions: readonly Permission[]): boolean {
  return category === 'passes' || category === 'options' || permissions.includes(category);
}

/** Splits a comma-separated value of `--allow`. */
export function splitList(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
