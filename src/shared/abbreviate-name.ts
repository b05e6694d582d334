/** Splits a qualified name at each `::` that is outside brackets. */
function splitQualifiedName(name: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of name.matchAll(/\boperator\b.*|::|->|[^]/g)) {
    if ('<([{'.includes(token)) depth++;
    else if ('>)]}'.includes(token)) depth--;
    if (token === '::' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/**
 * Drops the leading namespaces and classes of each of `names` until it has at most `maxLength` characters, but keeps
 * those that distinguish it from another of `names`. No word is cut, so a result can be longer.
 */
export function abbreviateNames(names: readonly string[], maxLength: number): Map<string, string> {
  const suffixesByName = new Map(
    names.map((name) => {
      const parts = splitQualifiedName(name);
      return [name, parts.map((_, index) => parts.slice(index).join('::'))];
    }),
  );
  const suffixCounts = new Map<string, number>();
  for (const suffix of [...suffixesByName.values()].flat())
    suffixCounts.set(suffix, (suffixCounts.get(suffix) ?? 0) + 1);
  return new Map(
    Array.from(suffixesByName, ([name, suffixes]) => {
      const uniqueSuffixes = suffixes.filter((suffix, index) => index === 0 || suffixCounts.get(suffix) === 1);
      return [
        name,
        uniqueSuffixes.find(({ length }) => length <= maxLength) ?? uniqueSuffixes[uniqueSuffixes.length - 1],
      ];
    }),
  );
}
