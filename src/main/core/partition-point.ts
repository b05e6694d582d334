/** Returns the index of the first element that satisfies `predicate`, which must hold for a suffix of `sorted`. */
export function findPartitionPoint<T>(sorted: readonly T[], predicate: (item: T) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (predicate(sorted[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
