/** Converts an option name or a `pass.option` key to its displayed form: `minSaving` to `min-saving`. */
export function toKebabCase(name: string): string {
  return name.replace(/(?<=[a-z])[A-Z]/g, '-$&').toLowerCase();
}

/** Compares option names without regard to case or hyphens. */
export function isSameOptionName(a: string, b: string): boolean {
  const normalizeName = (name: string): string => name.replaceAll('-', '').toLowerCase();
  return normalizeName(a) === normalizeName(b);
}

/** Converts the keys of `record` to kebab case. */
export function withKebabCaseKeys<Value>(record: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [toKebabCase(key), value]));
}
