import { createEstimate } from '../../../../../../shared/cost-estimate.ts';
import type { Instruction } from '../../../../../core/ir/instruction.ts';
import { getFractionAtMost } from '../../../../../core/profile/probes.ts';
import { LATENCIES } from '../../../analysis/machine-cost.ts';
import { isOnlySignUsed, isZeroTest } from '../../../analysis/sign-uses.ts';
import { getPredicate } from '../../../ir/details.ts';
import type { MetadataTable } from '../../../ir/metadata.ts';
import { getHistogram } from '../../../profile/probes.ts';
import type { HelperFunction } from '../helper-functions.ts';
import type { FastPathFinder } from './fast-path.ts';

const COMPARE_FUNCTION = /^(memcmp|bcmp|strn?cmp)$/;
/** Includes the arguments, the call, the PLT jump and the registers that the caller saves. */
const LIBRARY_INSTRUCTIONS = 30;
/** The assumed fraction of unequal operands that differ in their first byte. */
const FIRST_BYTE_DIFFERENCE_RATE = 0.85;
const DEFAULT_EQUAL_PROBABILITY = 0.25;

export const findFirstByteFastPath: FastPathFinder = ({ module }, { instruction, name, argumentValues, count }) => {
  if (!COMPARE_FUNCTION.test(name) || !isOnlySignUsed(instruction)) return null;
  const isSizeConstant = argumentValues.at(2)?.kind === 'constant';
  // LLVM expands these itself.
  if (isSizeConstant && name !== 'strncmp') return null;
  const inlineInstructions = name === 'strcmp' || isSizeConstant ? 3 : 5;
  const hitCount = count * (1 - getEqualProbability(module.metadata, instruction)) * FIRST_BYTE_DIFFERENCE_RATE;
  return {
    code: 'shortcut',
    description: 'An inline fast path that compares the first bytes',
    helper: createHelper(name),
    estimate: createEstimate({
      removedInstructions: hitCount * LIBRARY_INSTRUCTIONS,
      addedInstructions: count * inlineInstructions,
      savedStallCycles: hitCount * LATENCIES.libraryCall,
      codeGrowth: inlineInstructions,
    }),
  };
};

function createHelper(name: string): HelperFunction {
  const hasSize = name !== 'strcmp';
  const parameters = `ptr %a, ptr %b${hasSize ? ', i64 %size' : ''}`;
  const sizeCheck = `
entry:
  %any = icmp ne i64 %size, 0
  br i1 %any, label %first, label %general, LIKELY`;
  return {
    name,
    returnType: 'i32',
    parameters,
    body: `${hasSize ? sizeCheck : ''}
first:
  %a.byte = load i8, ptr %a, align 1
  %b.byte = load i8, ptr %b, align 1
  %a.wide = zext i8 %a.byte to i32
  %b.wide = zext i8 %b.byte to i32
  %raw = sub i32 %a.wide, %b.wide
  %difference = freeze i32 %raw
  %differs = icmp ne i32 %difference, 0
  br i1 %differs, label %decided, label %general, LIKELY
decided:
  ret i32 %difference
general:
  %result = call i32 @${name}(${parameters})
  ret i32 %result`,
  };
}

/** Returns the probability that `call` returns zero, from a probe or else from a branch on its result. */
function getEqualProbability(metadata: MetadataTable, call: Instruction): number {
  const histogram = getHistogram(metadata, call, 'result');
  if (histogram) return getFractionAtMost(histogram, 0);
  const results = [call, ...call.users.filter(({ op }) => op === 'phi')];
  for (const test of results.flatMap(({ users }) => users).filter(isZeroTest)) {
    const block = test.users.find(({ op, parent }) => op === 'br' && parent.count > 0)?.parent;
    if (block) return block.successors[getPredicate(test) === 'eq' ? 0 : 1].count / block.count;
  }
  return DEFAULT_EQUAL_PROBABILITY;
}
