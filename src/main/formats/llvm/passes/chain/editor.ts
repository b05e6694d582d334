import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { assertDefined } from '../../../../core/errors.ts';
import { getUnsignedValue } from '../../ir/constants.ts';
import { isCall } from '../../ir/details.ts';
import { hasValidCfgChecksum } from '../../ir/guard-checksum.ts';
import { collectGuardChains, type GuardTest } from '../../ir/guards.ts';
import type { LlvmModule } from '../../module.ts';
import { CALL_TARGETS, MEMORY_SIZES, setValueProfile, getValueProfile } from '../../profile/value-profile.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Translation } from '../../../../core/ir/translation.ts';
import { isSameValue } from '../../../../core/ir/value.ts';
import { foldBranch, mergeIntoPredecessor, splitEdge } from '../../../../core/transform/blocks.ts';
import { removeUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import type { ChainEditor } from '../../../common/edit-chain.ts';
import { CALLEE_OPERAND_INDEX, getProfileNames, SIZE_OPERAND_INDEX } from './call-promotion.ts';
import { isFoldBarrier } from './fold-barrier.ts';
import { setGuardWeights } from './guard.ts';
import { canExtendCompareChain } from './compare-reordering.ts';
import { eraseIfUnused, computeExitCounts, permuteCompareChain } from './permute-compares.ts';
import { matchChainedCompare, type ChainedCompare } from './chained-compare.ts';
import { isOneOf } from '../../../../core/ir/opcode.ts';

/** Passes whose fallback is the complete original code, which is valid for every input. */
const VERSIONING_PASSES = new Set(['value-specialization', 'chr']);

const EXTERNALLY_MODIFIED_MESSAGE =
  "The function was modified externally, so the fallback may not handle this member's inputs.";
const UNPROVEN_FALLBACK_MESSAGE =
  "After later transformations, the fallback cannot be proven to handle this member's inputs.";

/** Requires block counts in `func`. */
export function createLlvmChainEditor(module: LlvmModule, func: Func): ChainEditor {
  const getGuardTests = ([head]: Translation[]): GuardTest[] =>
    assertDefined(
      collectGuardChains(module.metadata, func).find((tests) => tests[0].localId === head.localId),
      'chain',
    );
  return {
    reorderMembers(chain, order) {
      if (order.at(-1) !== chain.at(-1)) return 'The fallback has no guard, so it must remain last.';
      const compareChain = toCompareChain(module, getGuardTests(chain));
      if (!compareChain) return 'The guards cannot be proven mutually exclusive.';
      permuteCompareChain(
        compareChain,
        order.slice(0, -1).map((member) => compareChain[chain.indexOf(member)]),
      );
      return null;
    },
    removeMember(chain, member) {
      if (member === chain.at(-1)) return 'The fallback handles all guard failures, so it cannot be deleted.';
      return removeGuardedMember(module, getGuardTests(chain), chain.indexOf(member));
    },
  };
}

function toCompareChain(module: LlvmModule, tests: GuardTest[]): ChainedCompare[] | null {
  const compareChain: ChainedCompare[] = [];
  for (const { block } of tests) {
    const chainedCompare = matchChainedCompare(block, 0);
    if (!chainedCompare || (compareChain.length > 0 && !canExtendCompareChain(module, compareChain, chainedCompare)))
      return null;
    compareChain.push(chainedCompare);
  }
  return compareChain;
}

function removeGuardedMember(module: LlvmModule, tests: GuardTest[], index: number): string | null {
  const { pass, block } = tests[index];
  if (!hasValidCfgChecksum(block.terminator)) return EXTERNALLY_MODIFIED_MESSAGE;
  if (VERSIONING_PASSES.has(pass)) {
    removeGuard(block);
    return null;
  }
  if (!['chain.call', 'chain.size', 'chain.switch'].includes(pass)) return 'No other member handles its inputs.';
  const compareChain = toCompareChain(module, tests);
  const chainedCompare = compareChain?.[index];
  if (!compareChain || chainedCompare?.predicate !== 'eq') return UNPROVEN_FALLBACK_MESSAGE;
  const { hitCounts, fallbackCount } = computeExitCounts(compareChain);
  const count = hitCounts.get(chainedCompare) ?? 0;
  const fallback = compareChain[compareChain.length - 1].miss.to;
  const site = fallback
    .getInstructions()
    .find((instruction) => instruction.role === 'executable' && !isFoldBarrier(instruction));
  if (!site || fallback.predecessors.length > 1) return UNPROVEN_FALLBACK_MESSAGE;
  const isRestored =
    pass === 'chain.switch'
      ? restoreSwitchCase(site, chainedCompare, count, fallbackCount)
      : restoreValueProfileEntry(
          module,
          site,
          pass === 'chain.call' ? CALLEE_OPERAND_INDEX : SIZE_OPERAND_INDEX,
          chainedCompare,
          count,
          fallbackCount,
        );
  if (!isRestored) return UNPROVEN_FALLBACK_MESSAGE;
  const remainingEntries = compareChain.filter((other) => other !== chainedCompare);
  setGuardWeights(
    remainingEntries.map((other) => ({ ...other, count: hitCounts.get(other) ?? 0 })),
    fallbackCount + count,
  );
  removeGuard(block);
  return null;
}

function restoreSwitchCase(
  site: Instruction,
  { compare, constant, hit }: ChainedCompare,
  count: number,
  fallbackCount: number,
): boolean {
  if (site.op !== 'switch' || site.operands[0] !== compare.operands[0]) return false;
  if (site.operands.some((value) => isSameValue(value, constant))) return false;
  const fallback = site.parent;
  const total = sumSuccessorWeights(fallback);
  for (const edge of fallback.successors) edge.weight = total > 0 ? (edge.weight * fallbackCount) / total : 0;
  // A phi must have the same incoming value for all edges from one block.
  if (hit.to.first?.op === 'phi' && fallback.successors.some(({ to }) => to === hit.to)) splitEdge(hit, 'chain.case');
  hit.from.successors.shift();
  hit.from = fallback;
  hit.weight = count;
  fallback.successors.push(hit);
  site.addOperand(constant);
  return true;
}

function restoreValueProfileEntry(
  module: LlvmModule,
  site: Instruction,
  operandIndex: number,
  { compare, constant }: ChainedCompare,
  count: number,
  fallbackCount: number,
): boolean {
  if (!isCall(site) || site.operands[operandIndex] !== compare.operands[0]) return false;
  const kind = operandIndex === CALLEE_OPERAND_INDEX ? CALL_TARGETS : MEMORY_SIZES;
  const { total = fallbackCount, values = [] } = getValueProfile(module.metadata, site) ?? {};
  const value = getUnsignedValue(constant) ?? getProfileNames(module).computeNameHash(constant.text);
  const remainingEntries = values.filter((entry) => entry.value !== value);
  setValueProfile(module.metadata, site, {
    kind,
    total: total + count,
    values: [...remainingEntries, { value, count }],
  });
  return true;
}

/** Folds the guard in `block` to its miss edge, and merges the two blocks so that the other guards stay adjacent. */
function removeGuard(block: Block): void {
  const func = assertDefined(block.func, 'function');
  const [condition] = block.terminator.operands;
  const miss = block.successors[block.successors.length - 1];
  foldBranch(miss);
  if (condition.kind === 'instruction' && isOneOf(condition.op, ['icmp', 'and', 'select'])) eraseIfUnused(condition);
  removeUnreachableBlocks(func);
  if (miss.to.func && miss.to.predecessors.length === 1 && !miss.to.addressTaken) mergeIntoPredecessor(miss.to);
}
