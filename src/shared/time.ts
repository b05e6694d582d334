export interface SampleEvent {
  name: string;
  /** Such as `nanoseconds`, `bytes`, `events` or `samples`. */
  unit: string;
}

export const TIME_CATEGORIES = ['own', 'allocator', 'libraries', 'kernel'] as const;
export type TimeCategory = (typeof TIME_CATEGORIES)[number];

export interface CategorizedFunction {
  name: string;
  displayName: string;
  /** A file name, or '' if unknown. */
  library: string;
  category: TimeCategory;
  self: number;
}

/** A call, or a fault, by which own code enters another category. */
export interface CallSite {
  category: TimeCategory;
  caller: string;
  displayCaller: string;
  /** For display. */
  callee: string;
  /** '' and 0 if unknown. */
  file: string;
  line: number;
  weight: number;
}

/** Weights are in the unit of `event`. */
export interface TimeBreakdown {
  event: SampleEvent;
  total: number;
  /** Self costs, which add up to `total`. */
  categories: Record<TimeCategory, number>;
  /** The part of `categories.kernel` that handles page faults. */
  pageFaults: number;
  /** The heaviest of each category, by descending `self`. */
  functions: CategorizedFunction[];
  /** The heaviest of each category, by descending `weight`. */
  callSites: CallSite[];
  /** Whether the samples are too few for small fractions to mean anything. */
  isSparse: boolean;
  /** What the profile cannot tell, as sentences. */
  limitations: string[];
}

export type BinaryProblem = 'missing' | 'stripped' | 'mismatched' | 'unreadable';

export const BINARY_PROBLEM_TEXTS: Record<BinaryProblem, string> = {
  missing: 'is missing',
  stripped: 'is stripped',
  mismatched: 'is from another build than the profile',
  unreadable: 'is not a readable ELF file',
};

/** An executable or shared library that a time profile has samples in. */
export interface ProfiledBinary {
  /** As in the profile. */
  path: string;
  buildId: string | null;
  /** Whether it is part of the user's program, as opposed to a system library or another program. */
  isOwn: boolean;
  /** Where the same build was found when the profile was symbolized. */
  locatedPath: string | null;
  /** Why names or source lines are missing. */
  problem: BinaryProblem | null;
}

export interface StoredTimeProfile {
  id: number;
  /** Increases when a located binary adds symbols. */
  revision: number;
  name: string;
  createdAt: number;
  /** The command that Hotbench sampled, or null for an imported profile. */
  command: string | null;
  note: string;
  /** The first is the default. */
  events: (SampleEvent & { total: number })[];
  binaries: ProfiledBinary[];
}

export const CATEGORY_TITLES: Record<TimeCategory, string> = {
  own: 'Own code',
  allocator: 'Allocator',
  libraries: 'Other libraries',
  kernel: 'Kernel',
};

/** What Hotbench can do about the time in each category. */
export const CATEGORY_ADVICE: Record<TimeCategory, string> = {
  own: 'The passes and the search of `hotbench build` optimize this code.',
  allocator: '`hotbench build --allow heap` tries a faster allocator.',
  libraries: 'The library-call passes of `specialize` inline the common cases of hot calls.',
  kernel: '`hotbench build --allow heap` reduces page faults. System calls need a change in the source.',
};

const SECONDS_BY_UNIT: Partial<Record<string, number>> = {
  nanoseconds: 1e-9,
  microseconds: 1e-6,
  milliseconds: 1e-3,
  seconds: 1,
};
const weightFormat = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const durationFormat = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** Formats `weight` with three significant digits and its unit. */
export function formatEventWeight(weight: number, { name, unit }: SampleEvent): string {
  if (!Object.hasOwn(SECONDS_BY_UNIT, unit)) return `${weightFormat.format(weight)} ${unit === 'events' ? name : unit}`;
  const seconds = weight * (SECONDS_BY_UNIT[unit] ?? 1);
  const [scale, symbol] = seconds >= 1 ? [1, 's'] : seconds >= 1e-3 || seconds === 0 ? [1e3, 'ms'] : [1e6, 'µs'];
  return `${durationFormat.format(seconds * scale)} ${symbol}`;
}

/** The ID by which the CLI tells a time profile from a profile of counts. */
export function formatTimeProfileId(id: number): string {
  return `t${id}`;
}

export function summarizeBreakdown({ categories, total, isSparse }: TimeBreakdown): string {
  const parts = TIME_CATEGORIES.map(
    (category) => `${CATEGORY_TITLES[category].toLowerCase()} ${Math.round((100 * categories[category]) / total)}%`,
  );
  return `Sampled time${isSparse ? ', from few samples' : ''}: ${parts.join(', ')}.`;
}
