/** No large HHVM dump is public, so tests and benchmarks use regions generated from the grammar. */

/** Returns an integer in [0, `limit`). */
export type Random = (limit: number) => number;

export function createSeededRandom(seed: number): Random {
  let state = seed;
  return (limit) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 8) % limit;
  };
}

const LOCATIONS = ['Local{0}', 'Local{1}', 'Stack{0}'];
const TYPES = 'Int Int Dbl Bool InitNull Uninit Str StaticStr Obj Obj=A Obj=B {Int|Dbl} UncountedInit InitCell'.split(
  ' ',
);
const CATEGORIES = ['Generic', 'CountnessInit', 'CountnessInit', 'Specific', 'Specialized'];
const WEIGHTS = [0, 1, 100, 100, 5000];
const MAX_SIBLINGS = 4;
/** The maximum number of source keys that an arc spans. */
const MAX_ARC_SPAN = 4;

/** Generates an unchained region with tied weights, loops, shadowed guards, cold blocks, infeasible arcs and entry siblings. */
export function generateRegion(random: Random, blockCount: number): string {
  // The stride makes ID order differ from block order.
  const getBlockId = (index: number): number => (index * 7919) % 1_000_003;
  const sites: number[][] = [];
  for (let generatedCount = 0; generatedCount < blockCount;) {
    const size = Math.min(1 + random(MAX_SIBLINGS), blockCount - generatedCount);
    sites.push(Array.from({ length: size }, () => getBlockId(generatedCount++)));
  }
  const nodes = sites.flat().map((id) => {
    const weight = random(2) === 0 ? pickItem(random, WEIGHTS) : random(10_000);
    return ` "B${id}" [label="B ${id}\\np: ${weight}",fillcolor="#ffffff"]\n`;
  });
  return [
    `Region (${blockCount} blocks):\n`,
    sites.map((ids, siteIndex) => generateSiteText(random, ids, siteIndex * 8)).join(''),
    '\ndigraph RegionCFG {\n node[shape=box,style=filled]\n',
    nodes.join(''),
    sites.map((_, siteIndex) => generateIncomingArcs(random, sites, siteIndex)).join(''),
    '}\n',
  ].join('');
}

function pickItem<T>(random: Random, items: readonly T[]): T {
  return items[random(items.length)];
}

function generateSiteText(random: Random, ids: number[], offset: number): string {
  const defaultLocations = LOCATIONS.filter(() => random(2) === 0);
  const category = pickItem(random, CATEGORIES);
  const blocks = ids.map((id) => {
    const guarded = random(6) === 0 ? [pickItem(random, LOCATIONS)] : defaultLocations;
    const guards = guarded.map(
      (location) => `  precondition: ${location} :: ${pickItem(random, TYPES)} (DataType${category})\n`,
    );
    const condition = `${pickItem(random, ['changed', 'refined'])} postcondition: ${pickItem(random, LOCATIONS)}`;
    const postcondition = random(4) === 0 ? `  ${condition} :: ${pickItem(random, TYPES)}\n` : '';
    const header = `Block ${id} generated(id 0x1)@${offset} length 2 initSpOff 1 profTransID ${id}\n`;
    return `${header}${guards.join('')}    ${offset}  CGetL L:0\n    ${offset + 2}  JmpZ 6\n${postcondition}`;
  });
  return blocks.join('');
}

/** Generates the arcs into `sites[siteIndex]`. Except at index 0, each block gets one from an earlier source key. */
function generateIncomingArcs(random: Random, sites: number[][], siteIndex: number): string {
  const arcs: string[] = [];
  const addArc = (from: number, to: number): number => arcs.push(` "B${from}" -> "B${to}"\n`);
  const pickSubset = (ids: number[]): number[] => ids.filter(() => random(4) > 0);
  if (siteIndex > 0) {
    const sources = sites[siteIndex - 1 - random(Math.min(siteIndex, MAX_ARC_SPAN))];
    for (const to of sites[siteIndex])
      for (const from of new Set([pickItem(random, sources), ...pickSubset(sources)])) addArc(from, to);
  }
  if (random(4) === 0) {
    const from = pickItem(random, sites[Math.min(sites.length - 1, siteIndex + random(MAX_ARC_SPAN))]);
    for (const to of pickSubset(sites[siteIndex])) addArc(from, to);
  }
  return arcs.join('');
}
