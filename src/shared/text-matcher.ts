export function splitWords(filter: string): string[] {
  return filter.toLowerCase().split(/\s+/).filter(Boolean);
}

/** Returns a case-insensitive predicate for text that contains every word of `filter`. */
export function createTextMatcher(filter = ''): (text: string) => boolean {
  const words = splitWords(filter);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
