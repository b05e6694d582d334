import { addSiteProbes, type SiteProbes } from './probes.ts';
import type { FunctionProfile, ValueCounts } from './profile.ts';

/** Returns the weighted sum of `inputs`, which are profiles of one function with the same CFG hash or none. */
export function mergeFunctionProfiles(
  inputs: readonly { functionProfile: FunctionProfile; weight: number }[],
): FunctionProfile {
  const arms: Record<number, readonly number[]> = {};
  const values: Record<number, ValueCounts> = {};
  const probes: Record<string, SiteProbes> = {};
  let entryCount = 0;
  for (const { functionProfile, weight } of inputs) {
    entryCount += functionProfile.entryCount * weight;
    for (const [key, counts] of Object.entries(functionProfile.sites.arms)) {
      const index = Number(key);
      arms[index] = counts.map((count, arm) => count * weight + (arms[index]?.[arm] ?? 0));
    }
    for (const [key, counts] of Object.entries(functionProfile.sites.values))
      values[Number(key)] = addValueCounts(values[Number(key)], counts, weight);
    for (const [key, siteProbes] of Object.entries(functionProfile.probes ?? {}))
      probes[key] = addSiteProbes(probes[key], siteProbes, weight);
  }
  const profiles = inputs.map(({ functionProfile }) => functionProfile);
  const cfgHash = profiles.find((profile) => profile.cfgHash !== undefined)?.cfgHash;
  return {
    entryCount,
    isCold: profiles.every(({ isCold }) => isCold),
    isHot: profiles.some(({ isHot }) => isHot),
    ...(cfgHash === undefined ? {} : { cfgHash }),
    sites: { arms, values },
    ...(Object.keys(probes).length > 0 ? { probes } : {}),
  };
}

/** A negative count marks a value that must not be specialized again, and is preserved. */
function addValueCounts(previousCounts: ValueCounts | undefined, counts: ValueCounts, weight: number): ValueCounts {
  const values = { ...previousCounts?.values };
  for (const [value, count] of Object.entries(counts.values))
    values[value] = count < 0 || values[value] < 0 ? -1 : (values[value] ?? 0) + count * weight;
  return { kind: counts.kind, total: (previousCounts?.total ?? 0) + counts.total * weight, values };
}
