import { listEntries, type Histogram, type MissCounts, type SiteProbes } from '../../core/profile/probes.ts';
import type { FunctionProfile, ValueCounts } from '../../core/profile/profile.ts';

interface ValueCountsJson {
  kind: number;
  total: number;
  values: Record<string, number>;
}

interface SiteProbesJson {
  histograms: Record<string, { total: number; values: Record<string, number>; bitLengths: readonly number[] }>;
  misses: Record<string, { total: number; misses: number }>;
}

/** The `function_counts.profile` column. */
interface FunctionProfileJson {
  entryCount: number;
  attributes: string[];
  shape?: string;
  sites: Record<string, readonly number[] | ValueCountsJson>;
  probes?: Record<string, SiteProbesJson>;
}

export function encodeFunctionProfile(profile: FunctionProfile): string {
  const sites: FunctionProfileJson['sites'] = { ...profile.sites.arms };
  for (const [index, { kind, total, values }] of Object.entries(profile.sites.values))
    sites[index] = { kind, total, values };
  const json: FunctionProfileJson = {
    entryCount: profile.entryCount,
    attributes: [...(profile.isCold ? ['cold'] : []), ...(profile.isHot ? ['inlinehint'] : [])],
    shape: profile.cfgHash,
    sites,
    probes: profile.probes && mapValues(profile.probes, copySiteProbes),
  };
  return JSON.stringify(json);
}

export function decodeFunctionProfile(text: string): FunctionProfile {
  const json: FunctionProfileJson = JSON.parse(text);
  const arms: Record<string, readonly number[]> = {};
  const values: Record<string, ValueCounts> = {};
  for (const [index, counts] of Object.entries(json.sites)) {
    if ('total' in counts) values[index] = { kind: counts.kind, total: counts.total, values: counts.values };
    else arms[index] = counts;
  }
  return {
    entryCount: json.entryCount,
    isCold: json.attributes.includes('cold'),
    isHot: json.attributes.includes('inlinehint'),
    // Profiles are compared with `isDeepStrictEqual`, which distinguishes an undefined property from an absent one.
    ...(json.shape === undefined ? {} : { cfgHash: json.shape }),
    sites: { arms, values },
    ...(json.probes ? { probes: mapValues(json.probes, copySiteProbes) } : {}),
  };
}

/** Names each field, so that renaming one in `SiteProbes` is a compile error rather than a change of the format. */
function copySiteProbes({ histograms, misses }: SiteProbes): SiteProbesJson {
  return {
    histograms: mapValues(histograms, ({ total, values, bitLengths }: Histogram) => ({ total, values, bitLengths })),
    misses: mapValues(misses, (counts: MissCounts) => ({ total: counts.total, misses: counts.misses })),
  };
}

function mapValues<From, To>(table: Partial<Record<string, From>>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(listEntries(table).map(([key, value]) => [key, convert(value)]));
}
