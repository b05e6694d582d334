import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { computeReversePostorder } from '../../../../core/analysis/order.ts';
import { isInlinedByLlvm } from '../../analysis/llvm-inliner.ts';
import { INSTRUCTION_COSTS } from '../../analysis/machine-cost.ts';
import { makeSymbolAddress } from '../../ir/constants.ts';
import { getCallArguments, getCalleeSymbol, getCallSite, getFunctionHeader, isCall } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { toFunctionName, toSymbol } from '../../ir/names.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Argument, Value } from '../../../../core/ir/value.ts';
import { cloneFunction } from '../../transform/clone-function.ts';
import { estimateBlockSize, estimateCodeSize } from '../../transform/code-size.ts';
import { inlineCall } from '../../transform/inline/inline-call.ts';
import { hasMatchingSignature, checkClonable, checkInlinable } from '../../transform/inline/legality.ts';
import { setEntryCount, getEntryCountFraction } from '../../transform/scale-profile.ts';
import { simplifyFunction } from '../../transform/simplify/index.ts';
import { findRecursiveTailCall } from '../../transform/tail-calls.ts';
import { SpecializationCostModel } from './cost-model.ts';
import { sortByBenefitPerSize, type Candidate } from '../profitability.ts';
import type { SpecializationState } from './state.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';
import { defineStage } from './stage.ts';
import { isPrivateToComdat } from '../../ir/declarations.ts';

/** LLVM's inliner runs later and handles larger callees. Small ones are inlined here to expose them to later passes. */
const MAX_INLINED_SIZE = 60;
const MAX_INLINED_BLOCKS = 12;
const MAX_CLONED_BLOCKS = 200;
/** Minimum fraction of its dynamic instructions that a clone must save, since it adds instruction cache pressure. */
const MIN_CLONE_GAIN_FRACTION = 0.05;

type MemberName = 'inline' | 'function-specialization';

interface CallCandidate extends Candidate {
  anchor: Instruction;
  callee: Func;
}

interface SavingsEstimate {
  dynamicInstructionCount: number;
  benefit: number;
  size: number;
}

export const callSpecializationStage = defineStage(
  [
    { name: 'inline', summary: 'Inline small callees at hot call sites', enabledBy: ['inline', 'redundant'] },
    {
      name: 'function-specialization',
      summary: 'Clone callees for the constant arguments of hot call sites',
      enabledBy: ['clone'],
    },
  ],
  specializeCalls,
);

/** Runs inlining and function specialization at hot call sites. Returns the modified blocks. */
function specializeCalls(state: SpecializationState, enabledNames: readonly MemberName[]): Block[] {
  const { module } = state;
  const callees = new Map<string, Func | null>();
  const loadCallee = (name: string): Func | null => {
    if (!callees.has(name)) {
      const callee = state.context.tryLoadFunction(name);
      if (callee) state.context.getAnalyses(callee).ensureCounts();
      callees.set(name, callee);
    }
    return callees.get(name) ?? null;
  };
  const candidates = state
    .getHotBlocks()
    .flatMap((block) =>
      block.getInstructions().flatMap((call) => createCallCandidate(state, enabledNames, call, loadCallee) ?? []),
    );
  const modifiedBlocks: Block[] = [];
  const modifiedCallees = new Set<Func>();
  for (const candidate of sortByBenefitPerSize(candidates)) {
    const { anchor: call, callee } = candidate;
    // Check again: inlining an earlier callee may have set the caller's personality function.
    if (candidate.code === 'inlined' && !isInlinable(state, call, callee)) continue;
    if (!state.tryAcceptCandidate(candidate)) continue;
    const { count } = call.parent;
    modifiedBlocks.push(call.parent);
    if (candidate.code === 'inlined') modifiedBlocks.push(...inlineCall(module, call, callee).blocks.values());
    else redirectToSpecializedClone(module, call, callee);
    setEntryCount(module.metadata, callee, Math.max(0, callee.entryCount - count));
    modifiedCallees.add(callee);
  }
  for (const callee of modifiedCallees) module.save(callee);
  return modifiedBlocks;
}

function createCallCandidate(
  state: SpecializationState,
  enabledNames: readonly MemberName[],
  call: Instruction,
  loadCallee: (name: string) => Func | null,
): CallCandidate | null {
  const { module } = state;
  const symbol = getCalleeSymbol(call);
  const info = symbol ? module.getFunctionInfo(toFunctionName(symbol)) : null;
  if (!info || info.name === state.func.name || !(info.entryCount > 0)) return null;
  const canInline = enabledNames.includes('inline') && info.blockCount <= MAX_INLINED_BLOCKS;
  const canClone =
    enabledNames.includes('function-specialization') &&
    info.blockCount <= MAX_CLONED_BLOCKS &&
    getCallArguments(call).some((value) => isSpecializableConstant(module, value));
  const callee = canInline || canClone ? loadCallee(info.name) : null;
  if (!callee) return null;
  if (canInline && shouldInlineEarly(callee) && isInlinable(state, call, callee)) {
    const { benefit, size } = estimateSavings(module, call, callee);
    const description = `Inlining ${callee.name}`;
    return {
      anchor: call,
      callee,
      code: 'inlined',
      isRedundant: true,
      description,
      estimate: createEstimate({
        removedInstructions: benefit + call.parent.count * INSTRUCTION_COSTS.call,
        codeGrowth: size,
      }),
    };
  }
  return canClone && hasMatchingSignature(call, callee) ? createCloneCandidate(state, call, callee) : null;
}

/** Returns whether inlining `callee` at `call` is legal. If not, emits a missed remark. */
function isInlinable(state: SpecializationState, call: Instruction, callee: Func): boolean {
  const legalityFailure = checkInlinable(state.module, call, callee);
  if (legalityFailure)
    state.emitMissedRemark(
      call,
      legalityFailure.code,
      `${callee.name} cannot be inlined at this call site: ${legalityFailure.reason}.`,
    );
  return !legalityFailure;
}

/** Defers to LLVM's inliner if an alloca would prevent tail calls in the caller, or `noalias` would be lost. */
function shouldInlineEarly({ blocks, entry, parameters }: Func): boolean {
  const hasAllocas = entry.getInstructions().some(({ op }) => op === 'alloca');
  const hasAliasingAttributes = parameters.some(({ attributes }) => /noalias|byval/.test(attributes));
  return !hasAllocas && !hasAliasingAttributes && estimateCodeSize(blocks) <= MAX_INLINED_SIZE;
}

function createCloneCandidate(state: SpecializationState, call: Instruction, callee: Func): CallCandidate | null {
  // LLVM folds the constant arguments of a callee that it inlines.
  const isRedundant = isInlinedByLlvm(state.module, callee);
  if (isRedundant && !state.allowsRedundantEdits) return null;
  const { benefit, size, dynamicInstructionCount } = estimateSavings(state.module, call, callee);
  if (!(benefit > MIN_CLONE_GAIN_FRACTION * dynamicInstructionCount)) return null;
  const legalityFailure = checkSpecializable(state.module, call, callee);
  if (!legalityFailure)
    return {
      anchor: call,
      callee,
      code: 'cloned',
      isRedundant,
      description: `Function specialization of ${callee.name} for constant arguments`,
      estimate: createEstimate({ removedInstructions: benefit, codeGrowth: size }),
    };
  state.emitMissedRemark(call, legalityFailure.code, `${callee.name} cannot be cloned: ${legalityFailure.reason}.`);
  return null;
}

/** Excludes addresses of global variables: the callee's `memory` attribute may permit access only via arguments. */
function isSpecializableConstant(module: LlvmModule, value: Value): boolean {
  if (value.kind !== 'constant') return false;
  if (value.text[0] !== '@') return /^(-?\d|true$|false$|null$)/.test(value.text);
  return module.symbols.getSignature(value.text) !== null && !isPrivateToComdat(module, value.text);
}

function checkSpecializable(module: LlvmModule, call: Instruction, callee: Func): LegalityFailure | null {
  const { tail, bundles } = getCallSite(call);
  if (getFunctionHeader(callee).variadic) return { code: 'not-clonable', reason: 'it is variadic' };
  if (tail === 'musttail' || bundles.length > 0)
    return { code: 'not-clonable', reason: 'the call is musttail or has an operand bundle' };
  // LLVM removes the clone's unused parameters, after which a tail call may require a stack frame.
  if (hasRecurringTailCall(module, callee.blocks) || findRecursiveTailCall(module, call.parent) === call) {
    return { code: 'not-clonable', reason: 'it may be part of a cycle of tail calls' };
  }
  return checkClonable(module, callee);
}

function hasRecurringTailCall(module: LlvmModule, blocks: readonly Block[]): boolean {
  return blocks.some((block) => findRecursiveTailCall(module, block));
}

/** Excludes `byval`, `inalloca`, `preallocated` and Swift parameters, which are not equal to the argument value. */
function getConstantArguments(module: LlvmModule, call: Instruction, callee: Func): [Argument, Value][] {
  const values = getCallArguments(call);
  return callee.parameters
    .map((parameter, i): [Argument, Value] => [parameter, values[i]])
    .filter(
      ([{ attributes }, value]) =>
        isSpecializableConstant(module, value) && !/byval|inalloca|preallocated|swift/.test(attributes),
    );
}

/** Estimates the dynamic instructions of `callee` for `call`, those that constant arguments save, and the code size. */
function estimateSavings(module: LlvmModule, call: Instruction, callee: Func): SavingsEstimate {
  const costModel = new SpecializationCostModel(module);
  for (const [parameter, value] of getConstantArguments(module, call, callee))
    costModel.knownValues.set(parameter, value);
  const callFraction = Math.min(1, getEntryCountFraction(call.parent.count, callee));
  const reachableBlocks = new Set([callee.entry]);
  const total: SavingsEstimate = { dynamicInstructionCount: 0, benefit: 0, size: 0 };
  for (const block of computeReversePostorder(callee)) {
    if (!reachableBlocks.has(block)) continue;
    const { benefit, takenEdge } = costModel.evaluateBlock(block);
    const size = estimateBlockSize(block);
    total.dynamicInstructionCount += size * block.count * callFraction;
    total.benefit += benefit * block.count * callFraction;
    total.size += size;
    for (const { to } of takenEdge ? [takenEdge] : block.successors) reachableBlocks.add(to);
  }
  return total;
}

/** Redirects `call` to a specialized clone with the same signature. LLVM later removes the unused parameters. */
function redirectToSpecializedClone(module: LlvmModule, call: Instruction, callee: Func): void {
  const { clone } = cloneFunction(module, callee, module.makeUniqueName(`${callee.name}.specialized`));
  setEntryCount(module.metadata, clone, call.parent.count);
  for (const [parameter, value] of getConstantArguments(module, call, clone)) substituteArgument(parameter, value);
  simplifyFunction(module, clone);
  module.save(clone);
  call.setOperand(0, makeSymbolAddress(toSymbol(clone.name)));
}

/**
 * Substitutes a function address only as a callee. LLVM would fold its comparison with another function to false,
 * although the linker may give both the same address.
 */
function substituteArgument(parameter: Argument, value: Value): void {
  if (value.kind !== 'constant' || value.text[0] !== '@') return parameter.replaceUses(value);
  for (const user of [...parameter.users]) {
    if (isCall(user) && user.operands[0] === parameter) user.setOperand(0, value);
  }
}
