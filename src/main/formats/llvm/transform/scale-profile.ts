import type { MetadataTable } from '../ir/metadata.ts';
import { scaleCallCounts } from '../profile/value-profile.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';

/** Sets the entry count of `func`, and scales all its execution counts proportionally. */
export function setEntryCount(metadata: MetadataTable, func: Func, entryCount: number): void {
  scaleCounts(metadata, func.blocks, getEntryCountFraction(entryCount, func));
  func.entryCount = entryCount;
}

/** Returns `callCount` as a fraction of `func.entryCount`, or NaN if that is unknown. */
export function getEntryCountFraction(callCount: number, func: Func): number {
  return callCount === 0 ? 0 : callCount / (func.entryCount || NaN);
}

/** Scales block, edge, call and value profile counts by `factor`. Branch weights are ratios and do not change. */
export function scaleCounts(metadata: MetadataTable, blocks: readonly Block[], factor: number): void {
  for (const block of blocks) {
    block.count *= factor;
    for (const edge of block.successors) edge.count *= factor;
  }
  scaleCallCounts(metadata, blocks, factor);
}
