import type { Instruction } from '../../../../../core/ir/instruction.ts';
import { listFrequentValues } from '../../../../../core/profile/probes.ts';
import type { MetadataTable } from '../../../ir/metadata.ts';
import { getHistogram } from '../../../profile/probes.ts';
import { getValueProfile, MEMORY_SIZES } from '../../../profile/value-profile.ts';

/** In LLVM's value profile, each of these stands for every size below the next power of two. */
const RANGE_STARTS = [9, 17, 33, 65];

/** The recorded sizes of a memory operation. The fractions may add up to less than 1. */
export type SizeProfile = readonly { size: number; fraction: number }[];

/** Prefers the exact sizes of a probe to LLVM's value profile. Returns an empty profile if `call` has neither. */
export function getSizeProfile(metadata: MetadataTable, call: Instruction): SizeProfile {
  const histogram = getHistogram(metadata, call, 'argument2');
  if (histogram) return listFrequentValues(histogram).map(({ value, fraction }) => ({ size: Number(value), fraction }));
  const profile = getValueProfile(metadata, call);
  if (profile?.kind !== MEMORY_SIZES) return [];
  return profile.values.flatMap(({ value, count }) => {
    const start = Number(value);
    const length = count <= 0 ? 0 : RANGE_STARTS.includes(start) ? start - 2 : 1;
    return Array.from({ length }, (_, index) => ({ size: start + index, fraction: count / profile.total / length }));
  });
}

export function sumFractions(sizes: SizeProfile, isIncluded: (size: number) => boolean): number {
  return sizes.reduce((sum, { size, fraction }) => sum + (isIncluded(size) ? fraction : 0), 0);
}
