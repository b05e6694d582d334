import { NONE, type SampleProfile } from './profile.ts';

/**
 * Returns the share of the default event that is spent in the code of each of `names`, wherever it was inlined. A sample
 * counts once, for the innermost of `names` in its symbol.
 */
export function computeInlineShares(profile: SampleProfile, names: ReadonlySet<string>): Map<string, number> {
  const { samples, stacks, frames, strings } = profile;
  const findName = (stack: number): string | undefined => {
    for (let node = stack; node !== NONE; node = stacks.parent[node]) {
      const frame = stacks.frame[node];
      if (names.has(strings[frames.name[frame]])) return strings[frames.name[frame]];
      if (!frames.isInlined[frame]) break;
    }
    return undefined;
  };
  const weights = new Map<string, number>();
  let totalWeight = 0;
  samples.weight.forEach((weight, index) => {
    if (samples.event[index] !== 0) return;
    const name = findName(samples.stack[index]);
    if (name !== undefined) weights.set(name, (weights.get(name) ?? 0) + weight);
    totalWeight += weight;
  });
  return new Map(Array.from(weights, ([name, weight]) => [name, weight / totalWeight]));
}
