import { groupBy } from '../group-by.ts';
import type { Block } from '../ir/block.ts';
import type { Edge } from '../ir/edge.ts';
import type { Instruction } from '../ir/instruction.ts';
import { sumCounts } from '../profile/profile.ts';
import type { Observation } from './infer-flow.ts';
import { mergeLocations, type CallTarget, type LocationCount, type SourceFunction } from './line-profile.ts';

/** A record is stale if less than this fraction of its counts is at locations that the function has. */
const MIN_COVERAGE = 0.6;

/** The source location of an instruction. */
export interface CodeSite {
  line: number;
  column: number;
  /** Null if the site generates no code of its own, as a jump or an inlined call. */
  block: Block | null;
  isBranch?: boolean;
  indirectCall?: Instruction;
}

/** The records of one function in one file, in the module's line numbers. */
export interface AlignedRecords {
  measure: SourceFunction['measure'];
  /** Whether the locations are columns. Another compiler assigns other columns, so then only lines are used. */
  hasColumns: boolean;
  locations: Map<number, LocationCount>;
  isStale: boolean;
}

export function getLocationKey({ line, column }: Pick<CodeSite, 'line' | 'column'>, hasColumns: boolean): number {
  return line * 2 ** 16 + (hasColumns ? column : 0);
}

/**
 * Combines `records` for the function that has `sites`. Those that `isExact` accepts are moved to `startLine` if that
 * is not 0, and are checked for staleness. The others may include the lines of other functions.
 */
export function alignRecords(
  records: readonly SourceFunction[],
  sites: readonly CodeSite[],
  startLine: number,
  isExact: (record: SourceFunction) => boolean,
): AlignedRecords {
  const { measure } = records.reduce((a, b) => (b.totalCount > a.totalCount ? b : a));
  const usedRecords = records.filter((record) => record.measure === measure);
  const shiftLocations = (record: SourceFunction): LocationCount[] => {
    const shift = isExact(record) && startLine > 0 && record.startLine > 0 ? startLine - record.startLine : 0;
    return record.locations.map((location) => ({ ...location, line: location.line + shift }));
  };
  const exactRecords = usedRecords.filter(isExact);
  const checkedLocations = (exactRecords.length > 0 ? exactRecords : usedRecords).flatMap(shiftLocations);
  const [lineCoverage, columnCoverage] = [false, true].map((hasColumns) => {
    const keys = new Set(sites.map((site) => getLocationKey(site, hasColumns)));
    const locations = checkedLocations.filter(({ column }) => column > 0 === hasColumns);
    const coveredLocations = locations.filter((location) => keys.has(getLocationKey(location, hasColumns)));
    const [covered, total] = [coveredLocations, locations].map((list) => sumCounts(list.map(({ count }) => count)));
    return covered / total;
  });
  const hasColumns = columnCoverage > MIN_COVERAGE * lineCoverage;
  // Without start lines, moved code still finds some line. Such line tables are clang's, so the columns must agree.
  const needsColumns = exactRecords.every((record) => record.startLine === 0) && columnCoverage >= 0;
  const locations = mergeLocations(usedRecords.flatMap(shiftLocations)).filter(
    ({ column }) => column > 0 === hasColumns,
  );
  return {
    measure,
    hasColumns,
    locations: new Map(locations.map((location) => [getLocationKey(location, hasColumns), location])),
    isStale: exactRecords.length > 0 && (needsColumns ? columnCoverage : lineCoverage) < MIN_COVERAGE,
  };
}

/** `sites` are in code order. They receive `fraction` of the counts, which is less than 1 for an inlined copy. */
export function createObservations(
  { measure, hasColumns, locations }: AlignedRecords,
  sites: readonly CodeSite[],
  fraction: number,
): Observation[] {
  // A line that has IR but no cost was not sampled. With the other measures, a missing location has no machine code.
  const [firstLocation] = locations.values();
  const defaultLocation = measure === 'instructions' && locations.size > 0 ? { ...firstLocation, count: 0 } : undefined;
  const codeSites = sites.filter((site): site is CodeSite & { block: Block } => site.block !== null);
  const firstLines = new Map(codeSites.toReversed().map(({ block, line }) => [block, line]));
  return [...groupBy(codeSites, (site) => getLocationKey(site, hasColumns))].flatMap(([key, group]) => {
    const location = locations.get(key) ?? defaultLocation;
    if (!location) return [];
    const observe = (members: Observation['members'], count: number): Observation => ({
      members,
      count: count * fraction,
      exposure: location.exposure,
    });
    const blocks = group.map(({ block }) => block);
    if (measure !== 'entries') return observe(measure === 'blocks' ? [...new Set(blocks)] : blocks, location.count);
    const lineBlocks = new Set(blocks);
    const entries = listLineEntries(lineBlocks);
    const arms = group.flatMap(({ block, isBranch }) => (isBranch ? listArms(block) : []));
    // Compilers lay out loops differently, so an arm's count is used only where no line's count implies it.
    const isLoop = entries.some((entry) => 'from' in entry && lineBlocks.has(entry.from));
    const isImplied = ({ to }: Edge): boolean =>
      to.predecessors.length === 1 && (firstLines.get(to) ?? location.line) !== location.line;
    const armCounts = location.branches?.length === arms.length && !isLoop ? location.branches : [];
    return [
      observe(entries, location.count),
      ...armCounts.flatMap((count, index) =>
        arms[index][0].from.successors.some(isImplied) ? [] : observe(arms[index], count),
      ),
    ];
  });
}

/** Returns the targets of each indirect call in `sites` that has its location to itself. */
export function findCallTargets(
  { hasColumns, locations }: AlignedRecords,
  sites: readonly CodeSite[],
): [Instruction, CallTarget[]][] {
  const callSites = sites.filter(({ indirectCall }) => indirectCall);
  return [...groupBy(callSites, (site) => getLocationKey(site, hasColumns))].flatMap(([key, group]) => {
    const [call, targets] = [group[0].indirectCall, locations.get(key)?.callTargets];
    return group.length === 1 && call && targets ? [[call, targets]] : [];
  });
}

/** GCC has one arm for each successor, in code order. Block IDs are in that order after parsing. */
function listArms({ successors }: Block): Edge[][] {
  return [...groupBy(successors, ({ to }) => to)].sort(([a], [b]) => a.id - b.id).map(([, edges]) => edges);
}

function listLineEntries(blocks: ReadonlySet<Block>): (Block | Edge)[] {
  return [...blocks].flatMap((block): (Block | Edge)[] => {
    const isInternal = ({ from }: Edge): boolean => blocks.has(from);
    // The increment of a `for` loop jumps back to its condition, but the line was already entered from the body.
    const isCycle = (edge: Edge): boolean => edge.from.id >= block.id && edge.from.predecessors.every(isInternal);
    const entries = block.predecessors.filter((edge) => !isInternal(edge) || isCycle(edge));
    return block.predecessors.length === 0 ? [block] : entries;
  });
}
