import {
  TIME_CATEGORIES,
  type CallSite,
  type CategorizedFunction,
  type TimeBreakdown,
  type TimeCategory,
} from '../../../shared/time.ts';
import { categorizeFrames, categorizeStacks, isPageFaultHandler } from './categories.ts';
import { getBaseName, getPlaceholderName, NONE, type SampleProfile } from './profile.ts';
import type { SampleSelection } from './select.ts';

type FunctionRow = Omit<CategorizedFunction, 'displayName'>;
/** `callee` is '' for a fault in own code. */
type SiteRow = Omit<CallSite, 'displayCaller'> & { isPageFault: boolean };

const MAX_ROWS_PER_CATEGORY = 20;
const MIN_SAMPLE_COUNT = 200;
const MIN_REPORTED_UNATTRIBUTED_FRACTION = 0.1;
const MIN_REPORTED_UNNAMED_FRACTION = 0.02;
/** Code that is inlined from these directories is attributed to the line that calls it. */
const SYSTEM_SOURCE = /^\/rustc\/|\/include\/(c\+\+|[\w-]+-linux-\w+)\/|^\/usr\/include\//;

/** Divides the self cost among own code, the allocator, other libraries and the kernel. */
export function computeTimeBreakdown(
  selection: SampleSelection,
  ownPaths: readonly string[],
  shortenName: (name: string) => string,
): TimeBreakdown {
  const { profile, stackWeights, event } = selection;
  const { stacks, frames, strings, libraries } = profile;
  const frameCategories = categorizeFrames(profile, ownPaths);
  const stackCategories = categorizeStacks(profile, frameCategories);
  const categories = { own: 0, allocator: 0, libraries: 0, kernel: 0 };
  const functions = new Map<string, FunctionRow>();
  const isFaultName = strings.map(isPageFaultHandler);
  const isPageFault = new Uint8Array(stackWeights.length);
  let pageFaults = 0;
  stackWeights.forEach((weight, stack) => {
    const category = stackCategories[stack];
    const isFault = isFaultName[frames.name[stacks.frame[stack]]] || isPageFault[stacks.parent[stack]] === 1;
    isPageFault[stack] = Number(category === 'kernel' && isFault);
    if (weight === 0) return;
    categories[category] += weight;
    pageFaults += weight * isPageFault[stack];
    const frame = findSymbolFrame(profile, stack);
    const key = `${category} ${frames.library[frame]} ${frames.name[frame]}`;
    const library = getBaseName(libraries[frames.library[frame]].path);
    const row = functions.get(key) ?? { name: strings[frames.name[frame]], library, category, self: 0 };
    row.self += weight;
    functions.set(key, row);
  });
  const total = stackWeights.reduce((sum, weight) => sum + weight, 0);
  const callSites = mergeCallSites(
    selection.callRows.length > 0
      ? listRecordedCallSites(selection, frameCategories)
      : listSampledCallSites(selection, stackCategories, isPageFault),
  );
  const unattributedWeight = callSites.reduce((remainder, { weight }) => remainder - weight, total - categories.own);
  // The lightest stack usually has one sample.
  const sampleCount =
    total / stackWeights.reduce((min, weight) => (weight > 0 && weight < min ? weight : min), Infinity);
  const isSparse = /^(cpu|task)-clock\b/.test(event.name) && sampleCount < MIN_SAMPLE_COUNT;
  return {
    event,
    total,
    categories,
    pageFaults,
    functions: keepHeaviest([...functions.values()], ({ self }) => self).map((row) => ({
      ...row,
      displayName: shortenName(row.name),
    })),
    callSites: keepHeaviest(callSites, ({ weight }) => weight).map(({ isPageFault: isFault, ...site }) => ({
      ...site,
      displayCaller: shortenName(site.caller),
      callee: formatCallee(shortenName(site.callee), isFault),
    })),
    isSparse,
    limitations: [
      ...(isSparse ? ['There are few samples, so the fractions are rough.'] : []),
      ...listLimitations(selection, [...functions.values()], total, unattributedWeight),
    ],
  };
}

/** Returns the frame of the symbol that holds the innermost frame of `stack`. */
function findSymbolFrame({ stacks, frames }: SampleProfile, stack: number): number {
  while (frames.isInlined[stacks.frame[stack]] && stacks.parent[stack] !== NONE) stack = stacks.parent[stack];
  return stacks.frame[stack];
}

function* listSampledCallSites(
  { profile, stackWeights }: SampleSelection,
  categories: TimeCategory[],
  isPageFault: Uint8Array,
): Generator<SiteRow> {
  const { stacks, frames, strings } = profile;
  /** By stack: the prefix that ends in the callee of its innermost own frame. */
  const exits = new Int32Array(stackWeights.length).fill(NONE);
  for (const [stack, parent] of stacks.parent.entries()) {
    if (categories[stack] === 'own' || parent === NONE) continue;
    const exit = (exits[stack] = categories[parent] === 'own' ? stack : exits[parent]);
    if (exit === NONE || stackWeights[stack] === 0) continue;
    let site = stacks.parent[exit];
    const isSystemCode = (frame: number): boolean =>
      frames.isInlined[frame] === 1 && SYSTEM_SOURCE.test(strings[frames.file[frame]]);
    while (isSystemCode(stacks.frame[site]) && stacks.parent[site] !== NONE) site = stacks.parent[site];
    const callee = strings[frames.name[stacks.frame[exit]]];
    yield {
      category: categories[stack],
      caller: strings[frames.name[stacks.frame[site]]],
      callee: isPageFault[stack] && categories[exit] === 'kernel' ? '' : callee,
      isPageFault: isPageFault[stack] === 1,
      file: strings[frames.file[stacks.frame[site]]],
      line: frames.line[stacks.frame[site]],
      weight: stackWeights[stack],
    };
  }
}

/** A call graph has only inclusive costs, so all of a call counts in the category of its callee. */
function* listRecordedCallSites(selection: SampleSelection, categories: TimeCategory[]): Generator<SiteRow> {
  const { calls, frames, strings } = selection.profile;
  for (const row of selection.isLibraryFiltered ? [] : selection.callRows) {
    const [caller, callee] = [calls.caller[row], calls.callee[row]];
    const calleeName = strings[frames.name[callee]];
    if (categories[caller] !== 'own' || categories[callee] === 'own' || /^__libc_start_/.test(calleeName)) continue;
    yield {
      category: categories[callee],
      caller: strings[frames.name[caller]],
      callee: calleeName,
      isPageFault: false,
      file: strings[frames.file[caller]],
      line: frames.line[caller],
      weight: calls.weight[row],
    };
  }
}

function formatCallee(name: string, isPageFault: boolean): string {
  return isPageFault ? `${name} (page fault)`.trim() : name;
}

function mergeCallSites(sites: Iterable<SiteRow>): SiteRow[] {
  const merged = new Map<string, SiteRow>();
  for (const site of sites) {
    const key = [site.category, site.caller, site.callee, site.file, site.line, site.isPageFault].join('\0');
    const existing = merged.get(key);
    if (existing) existing.weight += site.weight;
    else merged.set(key, site);
  }
  return [...merged.values()];
}

function keepHeaviest<Row extends { category: TimeCategory }>(rows: Row[], getWeight: (row: Row) => number): Row[] {
  const counts = Object.fromEntries(TIME_CATEGORIES.map((category) => [category, 0]));
  return rows
    .sort((a, b) => getWeight(b) - getWeight(a))
    .filter(({ category }) => ++counts[category] <= MAX_ROWS_PER_CATEGORY);
}

function listLimitations(
  selection: SampleSelection,
  functions: FunctionRow[],
  total: number,
  unattributedWeight: number,
): string[] {
  const { profile, event, callRows } = selection;
  const unnamedLibcWeight = functions
    .filter(({ name, library, category }) => {
      return category === 'libraries' && /^libc[.-]/.test(library) && name === getPlaceholderName(library);
    })
    .reduce((sum, { self }) => sum + self, 0);
  const hasCalls =
    callRows.length > 0 || !profile.stacks.parent.every((parent, stack) => isFlat(profile, parent, stack));
  const limitations: [boolean, string][] = [
    [profile.libraries.length === 1, 'The profile records no libraries, so their code counts as own code.'],
    [/:[a-jl-zA-Z]*u[a-jl-zA-Z]*$/.test(event.name), 'The kernel was not sampled.'],
    [
      !hasCalls,
      'The profile has no call stacks, so call sites are unknown. Record with perf record --call-graph dwarf.',
    ],
    [
      hasCalls && unattributedWeight > MIN_REPORTED_UNATTRIBUTED_FRACTION * total,
      `${Math.round((100 * unattributedWeight) / total)}% has no call site, because its stacks do not reach own code.`,
    ],
    [
      unnamedLibcWeight > MIN_REPORTED_UNNAMED_FRACTION * total,
      'Some C library code has no symbols and may belong to the allocator. Install libc6-dbg to tell.',
    ],
  ];
  return limitations.filter(([applies]) => applies).map(([, text]) => text);
}

function isFlat({ frames, stacks }: SampleProfile, parent: number, stack: number): boolean {
  return parent === NONE || frames.isInlined[stacks.frame[stack]] === 1;
}
