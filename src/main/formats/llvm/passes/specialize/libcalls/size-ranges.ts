import { computeBenefit, createEstimate, type CostEstimate } from '../../../../../../shared/cost-estimate.ts';
import { estimateMispredictions, LATENCIES } from '../../../analysis/machine-cost.ts';
import { sumFractions, type SizeProfile } from './size-profile.ts';

/** The sizes from `width` to `width * accessCount` bytes, which that many overlapping accesses cover with no branch. */
export interface SizeRange {
  width: number;
  accessCount: 2 | 4;
}

export interface RangePlan {
  /** In the order of their guards. */
  ranges: SizeRange[];
  estimate: CostEstimate;
}

/** Executed instructions of an operation. */
export interface OperationCosts {
  library: number;
  perAccess: number;
}

const SIZE_RANGES = [1, 2, 4, 8, 16].flatMap((width) =>
  ([2, 4] as const).map((accessCount) => ({ width, accessCount })),
);
const GUARD_INSTRUCTIONS = 3;
/** Computing the offsets of the two inner accesses. */
const INNER_OFFSET_INSTRUCTIONS = 4;
/** A size comes from the data, so a branch on it is less predictable than the average branch. */
const SIZE_MISS_FACTOR = 2;
/** glibc branches on the size until it is in one of the classes that start at these sizes. */
const LIBRARY_CLASS_STARTS = [0, 1, 2, 4, 8, 16, 32, 65];

export const getMaxSize = ({ width, accessCount }: SizeRange): number => width * accessCount;

/** Returns the one or two ranges with the greatest benefit, less `growthPrice` for each added instruction. */
export function planSizeRanges(
  sizes: SizeProfile,
  count: number,
  costs: OperationCosts,
  growthPrice: number,
): RangePlan | null {
  const usedRanges = SIZE_RANGES.filter((range) => sizes.some(({ size }) => isInRange(range, size)));
  const plans = usedRanges
    .flatMap((first) => [[first], ...usedRanges.filter((range) => range !== first).map((range) => [first, range])])
    .map((ranges) => ({ ranges, estimate: estimateRanges(ranges, sizes, count, costs) }));
  const getScore = ({ estimate }: RangePlan): number => computeBenefit(estimate) - estimate.codeGrowth * growthPrice;
  return plans.sort((a, b) => getScore(b) - getScore(a)).at(0) ?? null;
}

function isInRange(range: SizeRange, size: number): boolean {
  return size >= range.width && size <= getMaxSize(range);
}

function estimateRanges(ranges: SizeRange[], sizes: SizeProfile, count: number, costs: OperationCosts): CostEstimate {
  const estimate = createEstimate();
  let remainingSizes = sizes;
  let remainingCount = count;
  for (const range of ranges) {
    const hitCount = count * sumFractions(remainingSizes, (size) => isInRange(range, size));
    const instructions =
      range.accessCount * costs.perAccess + (range.accessCount === 4 ? INNER_OFFSET_INSTRUCTIONS : 0);
    estimate.removedInstructions += hitCount * costs.library;
    estimate.addedInstructions += remainingCount * GUARD_INSTRUCTIONS + hitCount * instructions;
    estimate.savedStallCycles += hitCount * LATENCIES.libraryCall;
    estimate.savedMispredictions -= estimateMispredictions(remainingCount, hitCount / remainingCount || 0);
    estimate.codeGrowth += GUARD_INSTRUCTIONS + instructions;
    remainingSizes = remainingSizes.filter(({ size }) => !isInRange(range, size));
    remainingCount -= hitCount;
  }
  estimate.savedMispredictions +=
    estimateLibraryMispredictions(sizes, count) - estimateLibraryMispredictions(remainingSizes, count);
  estimate.savedMispredictions *= SIZE_MISS_FACTOR;
  return estimate;
}

function estimateLibraryMispredictions(sizes: SizeProfile, count: number): number {
  const classFractions = LIBRARY_CLASS_STARTS.map((start, index) =>
    sumFractions(sizes, (size) => size >= start && size < (LIBRARY_CLASS_STARTS.at(index + 1) ?? Infinity)),
  );
  const totalFraction = sumFractions(sizes, () => true);
  return estimateMispredictions(count * totalFraction, Math.max(...classFractions) / totalFraction || 0);
}
