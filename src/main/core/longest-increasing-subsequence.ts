/** Returns the longest subsequence of `items` with strictly increasing keys, in O(n log n). */
export function findLongestIncreasingSubsequence<T>(items: readonly T[], getKey: (item: T) => number): T[] {
  const tailIndices: number[] = [];
  const previousIndices = items.map((item, i) => {
    let low = 0;
    for (let high = tailIndices.length; low < high;) {
      const middle = (low + high) >> 1;
      if (getKey(items[tailIndices[middle]]) < getKey(item)) low = middle + 1;
      else high = middle;
    }
    tailIndices[low] = i;
    return low > 0 ? tailIndices[low - 1] : -1;
  });
  const subsequence: T[] = [];
  for (let i = tailIndices.at(-1) ?? -1; i >= 0; i = previousIndices[i]) subsequence.push(items[i]);
  return subsequence.reverse();
}
