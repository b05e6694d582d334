import { sortHottestFirst } from '../../../../core/analysis/chains.ts';
import { makeSymbolAddress, makeIntConstant } from '../../ir/constants.ts';
import { getCalleeSymbol, getFunctionHeader, isCall } from '../../ir/details.ts';
import { getCallAttributes } from '../../analysis/effects.ts';
import { isOnlySignUsed } from '../../analysis/sign-uses.ts';
import type { LlvmModule } from '../../module.ts';
import { ProfileNames } from '../../profile/profile-names.ts';
import { CALL_TARGETS, MEMORY_SIZES, getValueProfile } from '../../profile/value-profile.ts';
import type { ProfiledValue, ValueProfile } from '../../profile/value-profile.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { POINTER } from '../../../../core/ir/type.ts';
import {
  selectMembers,
  getCodeSizeCost,
  formatPercentage,
  BENEFIT_PER_HIT,
  type PromotionCandidate,
} from './cost-model.ts';
import { estimateCallPromotion, estimateSizeVersioning } from './call-estimates.ts';
import { createChainSite, formatGuardOperand, type ChainStage, type LlvmChainContext } from './guard.ts';
import {
  makeAddressSignificant,
  getPromotionBenefit,
  checkPromotable,
  type ComparedAddressCache,
} from './promotion-legality.ts';
import { versionCall, checkVersionable, type CallVersion } from './call-versioning.ts';
import type { RemarkCode } from '../../../../core/pass/remark-codes.ts';

/** Index of the call operand that the guards compare: the callee, or the size of a memory operation. */
export const CALLEE_OPERAND_INDEX = 0;
export const SIZE_OPERAND_INDEX = 3;

/** Above these sizes, the back end emits a library call even for a constant size. */
const MAX_INLINE_COPY_BYTES = 128n;
const MAX_INLINE_COMPARE_BYTES = 32n;

interface ProfiledCallSite {
  call: Instruction;
  profile: ValueProfile;
  /** Zero-based index among the value-profiled call sites of the same block. */
  indexInBlock: number;
}

/** A call version with its benefit, or the reason why the profiled value was rejected. */
type CandidateOrReason = (CallVersion & PromotionCandidate) | string;

const profileNamesCache = new WeakMap<LlvmModule, ProfileNames>();

export function getProfileNames(module: LlvmModule): ProfileNames {
  const names = profileNamesCache.get(module) ?? new ProfileNames(module);
  profileNamesCache.set(module, names);
  return names;
}

const VALUE_KIND_BY_MEMBER = { 'pgo-icall-prom': CALL_TARGETS, 'pgo-memop-opt': MEMORY_SIZES };

export const callPromotionStage: ChainStage<keyof typeof VALUE_KIND_BY_MEMBER> = {
  members: [
    { name: 'pgo-icall-prom', summary: 'Indirect call promotion: call the hottest targets directly, behind guards' },
    { name: 'pgo-memop-opt', summary: 'Memop size specialization: version memory operations on their hottest sizes' },
  ],
  run: ({ func, context }, names) =>
    promoteCalls(
      func,
      context,
      names.map((name) => VALUE_KIND_BY_MEMBER[name]),
    ),
};

/** Versions the calls whose value profile has one of `valueKinds`. Returns whether `func` changed. */
function promoteCalls(func: Func, context: LlvmChainContext, valueKinds: readonly number[]): boolean {
  const comparedAddresses: ComparedAddressCache = new Map();
  let changed = false;
  // Reverse order, so that splitting a block never moves a site that has not been processed.
  for (const site of findProfiledCallSites(context, func).reverse())
    if (valueKinds.includes(site.profile.kind))
      changed = promoteCall(func, site, context, comparedAddresses) || changed;
  return changed;
}

function findProfiledCallSites(context: LlvmChainContext, func: Func): ProfiledCallSite[] {
  const { module } = context;
  const attributes = module.attributes.expandGroups(getFunctionHeader(func).attributes);
  const isOptimizedForSpeed = !attributes.has('optsize') && !attributes.has('minsize');
  const sites: ProfiledCallSite[] = [];
  for (const block of func.blocks) {
    if (!context.isBlockInScope(block)) continue;
    let indexInBlock = 0;
    for (let call = block.first; call; call = call.next) {
      const profile = isCall(call) ? getValueProfile(module.metadata, call) : null;
      if (!profile || profile.total <= module.profileThresholds.cold) continue;
      const isIndirect =
        call.operands[CALLEE_OPERAND_INDEX].kind !== 'constant' && call.operands[CALLEE_OPERAND_INDEX].type === POINTER;
      const isVariableSizeMemop =
        profile.kind === MEMORY_SIZES && isOptimizedForSpeed && getMaxInlineBytes(module, call) > 0n;
      if (isVariableSizeMemop || (profile.kind === CALL_TARGETS && isIndirect))
        sites.push({ call, profile, indexInBlock: indexInBlock++ });
    }
  }
  return sites;
}

function promoteCall(
  func: Func,
  { call, profile, indexInBlock }: ProfiledCallSite,
  context: LlvmChainContext,
  comparedAddresses: ComparedAddressCache,
): boolean {
  const { module } = context;
  const { total } = profile;
  const cost = getCodeSizeCost(module.profileThresholds);
  const emitMissedRemark = (code: RemarkCode, reason: string, weight = total): false => {
    context.emitRemark(func.name, { kind: 'missed', code, reason, weight, anchor: call });
    return false;
  };
  if (total <= cost) {
    return emitMissedRemark(
      'not-hot',
      `The call count of ${total} does not exceed the code size cost of ${Math.floor(cost)}.`,
    );
  }
  const legalityFailure = checkVersionable(module, call);
  if (legalityFailure)
    return emitMissedRemark(legalityFailure.code, `The call cannot be cloned because of ${legalityFailure.reason}.`);

  const isCallChain = profile.kind === CALL_TARGETS;
  const candidates = new Map<string, CallVersion & PromotionCandidate>();
  for (const entry of sortHottestFirst(profile.values, ({ count }) => count).filter(({ count }) => count > 0)) {
    const candidate = isCallChain
      ? createTargetCandidate(module, func, call, entry, comparedAddresses)
      : createSizeCandidate(module, call, entry);
    if (typeof candidate === 'string')
      emitMissedRemark(isCallChain ? 'illegal-target' : 'unsuitable-size', candidate, entry.count);
    else if (!candidates.has(candidate.constant.text)) candidates.set(candidate.constant.text, candidate);
  }
  if (candidates.size === 0) return false;
  const { members, gain } = selectMembers([...candidates.values()], total, cost);
  if (members.length === 0)
    return emitMissedRemark('no-gain', 'No profiled value is frequent enough to offset its guard and code size.');

  const membersText = members
    .map(({ constant, count }) => `${formatGuardOperand(constant)} (${formatPercentage(count, total)})`)
    .join(', ');
  context.emitRemark(func.name, {
    kind: 'applied',
    code: isCallChain ? 'promoted' : 'sized',
    reason: `The call first tries ${isCallChain ? membersText : `the size ${membersText}`}.`,
    weight: members.reduce((sum, { count }) => sum + count, 0),
    value: Math.round(gain),
    threshold: 0,
    estimate: isCallChain
      ? estimateCallPromotion(module, call, members, total)
      : estimateSizeVersioning(members, total),
    anchor: call,
  });
  const operandIndex = isCallChain ? CALLEE_OPERAND_INDEX : SIZE_OPERAND_INDEX;
  const chain = createChainSite(
    module,
    isCallChain ? 'chain.call' : 'chain.size',
    call,
    call.operands[operandIndex],
    indexInBlock,
  );
  versionCall(module, chain, operandIndex, profile, members);
  if (isCallChain) for (const { constant } of members) makeAddressSignificant(module, func, constant.text);
  return true;
}

function createTargetCandidate(
  module: LlvmModule,
  func: Func,
  call: Instruction,
  entry: ProfiledValue,
  comparedAddresses: ComparedAddressCache,
): CandidateOrReason {
  const symbol = getProfileNames(module).findSymbolByHash(entry.value);
  if (symbol === null) return `The call target with hash ${entry.value} is not in this module.`;
  const constant = makeSymbolAddress(symbol);
  const legalityFailure = checkPromotable(module, func, call, symbol, comparedAddresses);
  return legalityFailure
    ? `${formatGuardOperand(constant)} ${legalityFailure.reason}.`
    : { ...entry, constant, benefitPerHit: getPromotionBenefit(module, call, symbol) };
}

function createSizeCandidate(module: LlvmModule, call: Instruction, entry: ProfiledValue): CandidateOrReason {
  const { value } = entry;
  const { type } = call.operands[SIZE_OPERAND_INDEX];
  if (value < 0n || value > getMaxInlineBytes(module, call) || BigInt.asUintN(type.size, value) !== value) {
    return `A memory operation of ${value} bytes is too large to expand inline.`;
  }
  // Above 8, LLVM's value profile records all sizes strictly between two powers of two as the smallest of them.
  if (value > 8n && ((value - 1n) & (value - 2n)) === 0n) {
    return `The value profile records sizes ${value} to ${2n * value - 3n} in one bucket.`;
  }
  return { ...entry, constant: makeIntConstant(type, value), benefitPerHit: BENEFIT_PER_HIT.fixedSize };
}

/** Returns the largest size in bytes that the back end expands inline, or 0 if `call` is not a variable-size memop. */
function getMaxInlineBytes(module: LlvmModule, call: Instruction): bigint {
  const callee = getCalleeSymbol(call) ?? '';
  const size = call.operands.at(SIZE_OPERAND_INDEX);
  if (size?.type.kind !== 'int' || size.kind === 'constant') return 0n;
  if (/^@llvm\.mem(cpy|move|set)\.p\d/.test(callee)) return MAX_INLINE_COPY_BYTES;
  const isMemoryCompare =
    (callee === '@memcmp' || callee === '@bcmp') && !getCallAttributes(module, call).has('nobuiltin');
  return isMemoryCompare && isOnlySignUsed(call) ? MAX_INLINE_COMPARE_BYTES : 0n;
}
