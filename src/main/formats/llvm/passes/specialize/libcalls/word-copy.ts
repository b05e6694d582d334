import { createEstimate } from '../../../../../../shared/cost-estimate.ts';
import { INSTRUCTION_COSTS, LATENCIES, RECORD_COPY_STALL_CYCLES } from '../../../analysis/machine-cost.ts';
import type { HelperFunction } from '../helper-functions.ts';
import type { FastPath, LibraryCall } from './fast-path.ts';
import { sumFractions, type SizeProfile } from './size-profile.ts';

const WORD_BYTES = 8;
const MIN_BYTES = 16;
const MAX_BYTES = 96;
/** A copy whose sizes are nearly all whole words is taken to copy a record. */
const MIN_WORD_SIZE_FRACTION = 0.95;
/** The guards are predictable only if one size dominates. */
const MIN_DOMINANT_SIZE_FRACTION = 0.6;
const MIN_SIZE_FRACTION = 0.1;
const LIBRARY_INSTRUCTIONS = 17;

const countCopyInstructions = (size: number): number => (2 * size) / WORD_BYTES;

/**
 * Copies a variable-sized record a word at a time. The library's vector loads cannot be forwarded from the narrower
 * stores that wrote the fields.
 */
export function findWordCopyFastPath({ count }: LibraryCall, sizes: SizeProfile): FastPath | null {
  const wordSizes = sizes.filter(({ size }) => size % WORD_BYTES === 0 && size >= MIN_BYTES && size <= MAX_BYTES);
  if (sumFractions(wordSizes, () => true) < MIN_WORD_SIZE_FRACTION) return null;
  const hotSizes = wordSizes
    .filter(({ fraction }) => fraction >= MIN_SIZE_FRACTION)
    .sort((a, b) => b.fraction - a.fraction);
  if (!hotSizes.some(({ fraction }) => fraction >= MIN_DOMINANT_SIZE_FRACTION)) return null;
  const estimate = createEstimate();
  let remainingCount = count;
  for (const { size, fraction } of hotSizes) {
    const hitCount = count * fraction;
    estimate.removedInstructions += hitCount * LIBRARY_INSTRUCTIONS;
    estimate.addedInstructions += remainingCount * INSTRUCTION_COSTS.guard + hitCount * countCopyInstructions(size);
    estimate.savedStallCycles += hitCount * (LATENCIES.libraryCall + RECORD_COPY_STALL_CYCLES);
    estimate.codeGrowth += INSTRUCTION_COSTS.guard + countCopyInstructions(size);
    remainingCount -= hitCount;
  }
  const byteCounts = hotSizes.map(({ size }) => size);
  return {
    code: 'short-memop',
    description: `An inline memcpy of ${byteCounts.join(' or ')} bytes, a word at a time,`,
    helper: createHelper(byteCounts),
    estimate,
  };
}

/** The loads are volatile so that LLVM does not merge them. */
function createHelper(byteCounts: readonly number[]): HelperFunction {
  const formatWordCopy = (id: string, offset: number): string => `
  %from.${id} = getelementptr i8, ptr %b, i64 ${offset}
  %to.${id} = getelementptr i8, ptr %a, i64 ${offset}
  %word.${id} = load volatile i64, ptr %from.${id}, align 1
  store i64 %word.${id}, ptr %to.${id}, align 1`;
  const formatCase = (size: number, index: number): string => `
guard.${index}:
  %is.${size} = icmp eq i64 %size, ${size}
  br i1 %is.${size}, label %copy.${size}, label %guard.${index + 1}, LIKELY
copy.${size}:${Array.from({ length: size / WORD_BYTES }, (_, i) => formatWordCopy(`${size}.${i}`, i * WORD_BYTES)).join('')}
  ret void`;
  return {
    name: `memcpy.words.${byteCounts.join('.')}`,
    returnType: 'void',
    parameters: 'ptr %a, ptr %b, i64 %size, i1 %volatile',
    body: `${byteCounts.map(formatCase).join('')}
guard.${byteCounts.length}:
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 %size, i1 false)
  ret void`,
  };
}
