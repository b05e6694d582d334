type Intersection<Tables> = Tables extends [infer First, ...infer Rest] ? First & Intersection<Rest> : unknown;

/** Like object spread, but throws if two of `tables` define a key for which `isIncluded` is true. */
export function mergeTables<Tables extends object[]>(
  tables: [...Tables],
  isIncluded: (key: string) => boolean = () => true,
): Intersection<Tables> {
  const mergedTable: Record<string, unknown> = {};
  for (const [key, value] of tables.flatMap((table) => Object.entries(table))) {
    if (!isIncluded(key)) continue;
    if (Object.hasOwn(mergedTable, key)) throw new Error(`The key "${key}" is defined in two tables.`);
    mergedTable[key] = value;
  }
  return mergedTable as Intersection<Tables>;
}
