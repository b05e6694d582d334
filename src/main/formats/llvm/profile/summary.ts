import { isDeepStrictEqual } from 'node:util';
import { makeTuple, MetadataTable, printMetadataNode } from '../ir/metadata.ts';
import { getModuleFlag, MODULE_FLAGS, setModuleFlag } from '../ir/module-flags.ts';
import { Overlay } from '../ir/overlay.ts';
import { sumCounts, type FunctionProfile, type SummaryTree } from '../../../core/profile/profile.ts';

const SUMMARY_FLAG = 'ProfileSummary';
/** Nesting levels: the module flag, its field list, the DetailedSummary field, its row list and a row. */
const SUMMARY_DEPTH = 5;
/** LLVM's default cutoffs, in millionths of the total count. */
const CUTOFFS = [1, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99, 99.9, 99.99, 99.999, 99.9999].map((percent) =>
  Math.round(percent * 10_000),
);

export function readSummary(metadata: MetadataTable): SummaryTree | null {
  const expandNode = (operand: string, depth: number): SummaryTree[number] =>
    (depth > 0 &&
      /^!(\d|\{)/.test(operand) &&
      metadata.get(operand)?.operands.map((child) => expandNode(child, depth - 1))) ||
    operand;
  const flag = getModuleFlag(metadata, SUMMARY_FLAG);
  return flag ? (expandNode(flag, SUMMARY_DEPTH) as SummaryTree) : null;
}

/**
 * Returns a fork of `overlay` with `summary` as its module flag. The flag is the only numbered node of a profile. A new
 * flag takes the lowest unused number, which the steps that were applied with a profile have skipped.
 */
export function withSummary(overlay: Overlay, summary: SummaryTree | null): Overlay {
  const existingMetadata = new MetadataTable(overlay);
  let number = overlay.source.scan.nodeStarts.length;
  while (overlay.has(`!${number}`)) number++;
  const flag = getModuleFlag(existingMetadata, SUMMARY_FLAG) ?? `!${number}`;
  const flags = existingMetadata.get(MODULE_FLAGS)?.operands ?? [];
  const edits = new Map<string, string | null>();
  if (summary && !isDeepStrictEqual(readSummary(existingMetadata), summary))
    edits.set(flag, `${flag} = ${printSummaryTree(summary)}`);
  if (flags.includes(flag) !== (summary !== null)) {
    const newFlags = summary ? [...flags, flag] : flags.filter((reference) => reference !== flag);
    edits.set(MODULE_FLAGS, `${MODULE_FLAGS} = ${printMetadataNode(makeTuple(newFlags))}`);
  }
  // Added nodes are written in insertion order, and those of the profile precede those of the steps.
  return new Overlay(overlay.source, new Map([...edits, ...overlay.edits, ...edits]));
}

export function setSummary(metadata: MetadataTable, summary: SummaryTree): void {
  const addNode = (tree: SummaryTree[number]): string =>
    typeof tree === 'string' ? tree : metadata.add(makeTuple(tree.map(addNode)));
  setModuleFlag(metadata, SUMMARY_FLAG, addNode(summary));
}

function printSummaryTree(tree: SummaryTree[number]): string {
  return typeof tree === 'string' ? tree : printMetadataNode(makeTuple(tree.map(printSummaryTree)));
}

export function isSampleSummary(summary: SummaryTree | null): boolean {
  return JSON.stringify(summary).includes('SampleProfile');
}

/** Builds a summary for counts that have no profile file, using entry and arm counts in place of raw counters. */
export function computeProfileSummary(functions: readonly FunctionProfile[], isSampled: boolean): SummaryTree {
  const entryCounts = functions.map(({ entryCount }) => entryCount);
  return summarizeCounts(
    entryCounts,
    functions.flatMap(({ sites }) => Object.values(sites.arms).flat()),
    isSampled,
  );
}

/** A sampled summary is partial, LLVM's term for a profile in which code without samples is not known to be cold. */
export function summarizeCounts(functionCounts: number[], internalCounts: number[], isSampled: boolean): SummaryTree {
  const sortDescending = (counts: number[]): number[] => counts.map(Math.round).sort((a, b) => b - a);
  const [entryCounts, armCounts] = [functionCounts, internalCounts].map(sortDescending);
  const counts = sortDescending(entryCounts.concat(armCounts));
  const total = sumCounts(counts);
  const formatI64 = (count = 0): string => `i64 ${BigInt(count)}`;
  let [counterCount, cumulativeCount] = [0, 0];
  const rows = CUTOFFS.map((cutoff) => {
    while (counterCount < counts.length && cumulativeCount < (total * cutoff) / 1e6)
      cumulativeCount += counts[counterCount++];
    return [
      `i32 ${cutoff}`,
      formatI64(isSampled && cutoff === CUTOFFS.at(-1) ? 0 : counts[counterCount - 1]),
      `i32 ${counterCount}`,
    ];
  });
  const fields = {
    ProfileFormat: isSampled ? '!"SampleProfile"' : '!"InstrProf"',
    TotalCount: formatI64(total),
    MaxCount: formatI64(counts[0]),
    MaxInternalCount: formatI64(armCounts[0]),
    MaxFunctionCount: formatI64(entryCounts[0]),
    NumCounts: formatI64(counts.length),
    NumFunctions: formatI64(entryCounts.length),
    ...(isSampled && { IsPartialProfile: 'i64 1' }),
    DetailedSummary: rows,
  };
  return ['i32 1', `!"${SUMMARY_FLAG}"`, Object.entries(fields).map(([name, value]) => [`!"${name}"`, value])];
}
