import type { DiffStatus, Weighted } from '../../../shared/graph.ts';

/** Counts span many orders of magnitude. This exponent maps 10% of the maximum count to a hotness of about 0.45. */
const HOTNESS_EXPONENT = 0.35;

export function computeHotness(count: number, maxCount: number): Weighted {
  if (!Number.isFinite(count)) return { count: null, hotness: null };
  const hotness = maxCount > 0 ? Math.min(count / maxCount, 1) ** HOTNESS_EXPONENT : 0;
  // Derived counts have floating-point error in their last digits.
  const roundedCount = Math.round(count);
  return { count: Math.abs(count - roundedCount) < 1e-6 ? roundedCount : count, hotness };
}

/** Returns the diff status of several blocks or edges that are drawn as one. */
export function mergeDiffStatuses(statuses: DiffStatus[]): DiffStatus {
  return statuses.every((status) => status === statuses[0]) ? statuses[0] : 'changed';
}
