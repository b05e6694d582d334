const UNITS = ['', 'K', 'M', 'G', 'T', 'P', 'E'];

/** Formats `count` with at most three significant digits: 7, 0.25, 12.3K, 450M. */
export function formatShortCount(count: number): string {
  const roundedCount = Number(count.toPrecision(3));
  if (roundedCount < 1)
    return roundedCount > 0 && roundedCount < 0.01 ? '<0.01' : String(Number(roundedCount.toFixed(2)));
  const unitIndex = Math.min(Math.floor(Math.log10(roundedCount) / 3), UNITS.length - 1);
  return `${Number((roundedCount / 1000 ** unitIndex).toPrecision(3))}${UNITS[unitIndex]}`;
}

/** Returns 0% and 100% only if `fraction` is exactly 0 or 1. */
export function formatShortPercent(fraction: number): string {
  if (fraction > 0 && fraction < 0.01) return '<1%';
  if (fraction > 0.99 && fraction < 1) return '>99%';
  return `${Math.round(fraction * 100)}%`;
}

export function truncateEnd(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

/** Preserves the end of `text`, because compilers distinguish clones of a block by a name suffix. */
export function truncateMiddle(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return truncateEnd(text, maxLength - 9) + text.slice(-9).replace(/^\p{Surrogate}/u, '');
}
