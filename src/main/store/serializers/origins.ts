import type { FunctionOrigins, Outcome, Site } from '../../core/ir/origin.ts';

/** An index into `OriginsJson.sources`, and the site index in that function. */
type SiteJson = [source: number, index: number];
type OutcomeJson = [...SiteJson, arm: number | string];

/** The `changes.origins` column. */
interface OriginsJson {
  sources: string[];
  share: number;
  /** Per site: the origin of the instruction, then the origin of each successor edge. */
  sites: [SiteJson | null, ...(OutcomeJson[] | null)[]][];
}

export function encodeOrigins(origins: FunctionOrigins): string {
  const sources = new Map<string, number>();
  const serializeSite = (site: Site): SiteJson => {
    const source = sources.get(site.function) ?? sources.size;
    sources.set(site.function, source);
    return [source, site.index];
  };
  const serializeOutcome = ({ site, arm }: Outcome): OutcomeJson => [...serializeSite(site), arm];
  const sites: OriginsJson['sites'] = origins.sites.map(({ site, edges }) => [
    site && serializeSite(site),
    ...edges.map((outcomes) => outcomes?.map(serializeOutcome) ?? null),
  ]);
  return JSON.stringify({ sources: [...sources.keys()], share: origins.entryFraction, sites } satisfies OriginsJson);
}

export function decodeOrigins(text: string): FunctionOrigins {
  const json: OriginsJson = JSON.parse(text);
  const deserializeSite = (source: number, index: number): Site => ({ function: json.sources[source], index });
  const deserializeOutcome = ([source, index, arm]: OutcomeJson): Outcome => ({
    site: deserializeSite(source, index),
    arm,
  });
  return {
    entryFraction: json.share,
    sites: json.sites.map(([site, ...edges]) => ({
      site: site && deserializeSite(...site),
      edges: edges.map((outcomes) => outcomes?.map(deserializeOutcome) ?? null),
    })),
  };
}
