import { groupBy } from '../group-by.ts';
import { sumCounts } from '../profile/profile.ts';

/**
 * What the `count` of a location is the sum of:
 * - `blocks`: the execution counts of the basic blocks that have code from it;
 * - `instructions`: the execution counts of its instructions;
 * - `entries`: the counts of the edges that enter it or loop within it, as in gcov.
 */
export type LineMeasure = 'blocks' | 'instructions' | 'entries';

/** A callee of an indirect call. `weight` estimates its calls from there. */
export interface CallTarget {
  symbol: string;
  weight: number;
}

export interface LocationCount {
  line: number;
  /** 0 for the whole line. */
  column: number;
  count: number;
  /** The number of samples that each unit of `count` is expected to yield, which determines its confidence. */
  exposure: number;
  /** The counts of the arms of the line's branches, in code order. */
  branches?: number[];
  /** A symbol may be listed repeatedly. */
  callTargets?: CallTarget[];
}

/** The part of a function that is in one source file, summed over all its inlined copies. */
export interface SourceFunction {
  /** Unqualified and without template arguments. '' if the profile does not say which function a line is from. */
  name: string;
  /** The mangled name, or null if the function or the profile has none. */
  symbol: string | null;
  file: string;
  /** The line of the declaration, or 0 if unknown. */
  startLine: number;
  measure: LineMeasure;
  /** The samples or line executions in this code, without those of callees. */
  totalCount: number;
  /** The number of calls, if the profile counts them. */
  entry?: Pick<LocationCount, 'count' | 'exposure'>;
  /** Sorted by line, then column. */
  locations: LocationCount[];
}

/** Counts by source location. It is independent of the compiler and flags of the profiled build. */
export interface LineProfile {
  source: 'samples' | 'gcov';
  functions: SourceFunction[];
  /** The paths of the binaries whose samples are in `functions`. */
  mappedBinaries: string[];
  /** The most sampled binaries whose addresses could not be mapped, each as its path and the reason. */
  unmappedBinaries: string[];
}

const RUST_SYMBOL = /^_ZN.*17h[\da-f]{16}E/;

export function isMangled(name: string): boolean {
  return /^_[ZR]/.test(name);
}

/** Removes what depends on the build: the suffix of a clone, and the variant of a constructor or destructor. */
export function normalizeSymbol(symbol: string): string {
  return RUST_SYMBOL.exec(symbol)?.[0] ?? symbol.replace(/\..*/, '').replace(/([CD])[12](?=[EIB])/g, '$12');
}

export function compareLocations(a: Pick<LocationCount, 'line' | 'column'>, b: typeof a): number {
  return a.line - b.line || a.column - b.column;
}

/** Sums the counts of equal locations. The exposure is the mean of theirs, weighted by count. */
export function mergeLocations(locations: readonly LocationCount[]): LocationCount[] {
  const merged: LocationCount[] = [];
  for (const location of locations.toSorted(compareLocations)) {
    const last = merged.at(-1);
    if (!last || compareLocations(last, location) !== 0) {
      merged.push({ ...location });
      continue;
    }
    const count = last.count + location.count;
    last.exposure =
      count > 0
        ? (last.count * last.exposure + location.count * location.exposure) / count
        : Math.min(last.exposure, location.exposure);
    last.count = count;
    const { branches, callTargets } = location;
    if (callTargets) last.callTargets = [...(last.callTargets ?? []), ...callTargets];
    if (branches && last.branches?.length === branches.length)
      last.branches = last.branches.map((armCount, arm) => armCount + branches[arm]);
    else delete last.branches;
  }
  return merged;
}

/** Sums the records that describe the same code. */
export function mergeSourceFunctions(functions: readonly SourceFunction[]): SourceFunction[] {
  const getKey = ({ name, symbol, file, startLine, measure }: SourceFunction): string =>
    [name, symbol, file, startLine, measure].join('\0');
  return Array.from(groupBy(functions, getKey).values(), (records) => ({
    ...records[0],
    totalCount: sumCounts(records.map(({ totalCount }) => totalCount)),
    entry: records[0].entry && { ...records[0].entry, count: sumCounts(records.map(({ entry }) => entry?.count ?? 0)) },
    locations: mergeLocations(records.flatMap(({ locations }) => locations)),
  }));
}
