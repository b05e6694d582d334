/** Formats "1 block" or "2 blocks". `formattedCount` is printed instead of `count`. */
export function formatPlural(count: number, noun: string, formattedCount: string | number = count): string {
  return `${formattedCount} ${noun}${count === 1 ? '' : 's'}`;
}
