import type { FunctionInfo } from '../../../core/ir/module.ts';
import { parseNumberOperand, type MetadataNode, type MetadataTable } from '../ir/metadata.ts';

export interface ProfileThresholds {
  /** Blocks with at least this count account for 99% of the total count. */
  hot: number;
  /** Blocks with at most this count account for one millionth of the total count. */
  cold: number;
  /** True for a complete instrumentation summary, in which case branch weights are absolute counts. */
  areWeightsCounts: boolean;
  /** True for a partial profile, such as one from timer samples, which cannot show that code is cold. */
  areCountsEstimates: boolean;
  /** True for any sample profile, whose counts have no absolute scale. */
  isSampled: boolean;
}

const FULL_SUMMARY_ROWS = 16;
const PARTIAL_FIELD = '!"IsPartialProfile",i64 1';
const HOT_CUTOFF = 990_000;
const COLD_CUTOFF = 999_999;
/** Without a summary, the hot threshold is the maximum entry count divided by this value. */
const FALLBACK_HOT_DIVISOR = 1000;

export function computeProfileThresholds(
  metadata: MetadataTable,
  functions: readonly FunctionInfo[],
): ProfileThresholds {
  const summary = findEntryValue(metadata, metadata.get('!llvm.module.flags'), 'ProfileSummary');
  const rows = (findEntryValue(metadata, summary, 'DetailedSummary')?.operands ?? []).map(
    (row) => metadata.get(row)?.operands.map(parseNumberOperand) ?? [],
  );
  const getCountAtCutoff = (cutoff: number): number | undefined => rows.find((row) => row[0] >= cutoff)?.[1];
  const maxEntryCount = functions.reduce(
    (maxCount, { entryCount }) => (entryCount > maxCount ? entryCount : maxCount),
    0,
  );
  const hot = Math.max(1, getCountAtCutoff(HOT_CUTOFF) ?? maxEntryCount / FALLBACK_HOT_DIVISOR);
  const format = metadata.get(summary?.operands[0])?.operands[1];
  const areWeightsCounts = format === '!"InstrProf"' && rows.length >= FULL_SUMMARY_ROWS;
  const areCountsEstimates = !!summary?.operands.some(
    (field) => metadata.get(field)?.operands.join() === PARTIAL_FIELD,
  );
  const isSampled = format === '!"SampleProfile"';
  return {
    hot,
    cold: Math.min(getCountAtCutoff(COLD_CUTOFF) ?? 0, hot - 1),
    areWeightsCounts,
    areCountsEstimates,
    isSampled,
  };
}

/** Finds the tuple in `list` that contains `key`, and returns the node of its last operand. */
function findEntryValue(metadata: MetadataTable, list: MetadataNode | null, key: string): MetadataNode | null {
  const entry = list?.operands.map((item) => metadata.get(item)).find((node) => node?.operands.includes(`!"${key}"`));
  return metadata.get(entry?.operands.at(-1));
}

/** Rounds `count` first, because floating-point error can put a derived count just below the threshold. */
export function isHotCount({ hot }: ProfileThresholds, count: number): boolean {
  return Math.round(count) >= hot;
}
