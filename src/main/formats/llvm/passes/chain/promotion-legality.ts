import { getAttributeArgument, type AttributeSet } from '../../ir/attributes.ts';
import { getCallArguments, getCallSite, getFunctionHeader } from '../../ir/details.ts';
import { getCallAttributes } from '../../analysis/effects.ts';
import { getComparedAddress } from '../../analysis/address-compares.ts';
import type { LlvmModule } from '../../module.ts';
import { toFunctionName } from '../../ir/names.ts';
import type { Signature } from '../../reader/header.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BENEFIT_PER_HIT } from './cost-model.ts';
import { toLegalityFailure, type LegalityFailure } from '../../../../core/pass/legality.ts';
import { isAddressTaken, replaceHeaderAttributes } from '../../ir/declarations.ts';
import type { Value } from '../../../../core/ir/value.ts';

/** Parameter attributes that determine the register or stack slot in which a value is passed. */
const ABI_ATTRIBUTES =
  'byval byref inalloca preallocated sret inreg nest swiftself swiftasync swifterror alignstack'.split(' ');

/** Callee attributes that would impose restrictions on the caller if the call became direct. */
const CALLER_RESTRICTING_ATTRIBUTES = [
  'returns_twice',
  'convergent',
  'noduplicate',
  '"dontcall-error"',
  '"dontcall-warn"',
];

const TARGET_ATTRIBUTES = ['"target-cpu"', '"target-features"'];

const MAX_INLINABLE_BLOCKS = 12;
const UNNAMED_ADDR_PATTERN = /^(local_)?unnamed_addr\b ?/;

/** The addresses with which each callee is compared. Promotion adds only exempt compares, so it stays valid. */
export type ComparedAddressCache = Map<Value, string[]>;

/** Checks that `call` can be promoted to `symbol`. The `reason` of a failure is a verb phrase about the target. */
export function checkPromotable(
  module: LlvmModule,
  caller: Func,
  call: Instruction,
  symbol: string,
  cache: ComparedAddressCache,
): LegalityFailure | null {
  const reason =
    findNonPromotableReason(module, caller, call, symbol) ?? findAddressComparison(module, call, symbol, cache);
  return toLegalityFailure('illegal-target', reason);
}

function findNonPromotableReason(module: LlvmModule, caller: Func, call: Instruction, symbol: string): string | null {
  const target = module.symbols.getSignature(symbol);
  if (!target || symbol.startsWith('@llvm.')) return 'is not a callable function';
  return (
    findSignatureMismatch(module, call, target) ??
    findAttributeFailure(module, caller, call, target) ??
    findLinkageFailure(module, caller, target)
  );
}

export function getPromotionBenefit(module: LlvmModule, call: Instruction, symbol: string): number {
  if (getCallSite(call).tail === 'musttail') return BENEFIT_PER_HIT.tailCall;
  const isSmall = (module.getFunctionInfo(toFunctionName(symbol))?.blockCount ?? Infinity) <= MAX_INLINABLE_BLOCKS;
  const attributes = module.attributes.expandGroups(module.symbols.getSignature(symbol)?.header.attributes ?? '');
  const canInline = isSmall && !attributes.has('noinline') && !module.symbols.isInterposable(symbol);
  return canInline ? BENEFIT_PER_HIT.inlinedCall : BENEFIT_PER_HIT.directCall;
}

/** Removes `unnamed_addr` from `symbol`, because a guard now compares its address. */
export function makeAddressSignificant(module: LlvmModule, caller: Func, symbol: string): void {
  const attributes = module.symbols.getSignature(symbol)?.header.attributes ?? '';
  if (!UNNAMED_ADDR_PATTERN.test(attributes)) return;
  const remainingAttributes = attributes.replace(UNNAMED_ADDR_PATTERN, '');
  if (toFunctionName(symbol) === caller.name) {
    caller.detail = { ...getFunctionHeader(caller), attributes: remainingAttributes };
  } else {
    replaceHeaderAttributes(module, symbol, remainingAttributes);
  }
}

function findSignatureMismatch(
  module: LlvmModule,
  call: Instruction,
  { header, parameters }: Signature,
): string | null {
  const site = getCallSite(call);
  const types = site.signature?.members.slice(1) ?? getCallArguments(call).map(({ type }) => type);
  if (header.returnType !== call.type) return `returns ${header.returnType.text}, not ${call.type.text}`;
  const hasSameTypes = types.length === parameters.length && parameters.every(({ type }, i) => type === types[i]);
  const isVariadic = site.signature?.text.endsWith('...)') ?? false;
  if (!hasSameTypes || header.variadic !== isVariadic) return 'has parameter types that do not match the call';
  if ((header.convention || 'ccc') !== (site.convention || 'ccc')) return 'has a different calling convention';
  const callSiteAttributes = [site.returnAttributes, ...site.argumentAttributes];
  const calleeAttributes = [header.returnAttributes, ...parameters.map(({ attributes }) => attributes)];
  const { attributes } = module;
  for (const [i, text] of callSiteAttributes.entries()) {
    const difference = findAbiDifference(
      attributes.expandGroups(text),
      attributes.expandGroups(calleeAttributes[i] ?? text),
    );
    if (difference) return `differs from the call site in ${difference}`;
  }
  return null;
}

function findAbiDifference(callSiteAttributes: AttributeSet, calleeAttributes: AttributeSet): string | undefined {
  const hasExtension = (name: string): boolean => callSiteAttributes.has(name) || calleeAttributes.has(name);
  if (hasExtension('zeroext') && hasExtension('signext')) return 'sign extension';
  if (callSiteAttributes.has('byval') && callSiteAttributes.get('align') !== calleeAttributes.get('align'))
    return 'the alignment of a byval argument';
  // The type argument of `sret` does not affect how the pointer is passed.
  return ABI_ATTRIBUTES.find((name) =>
    name === 'sret'
      ? callSiteAttributes.has(name) !== calleeAttributes.has(name)
      : callSiteAttributes.get(name) !== calleeAttributes.get(name),
  );
}

function findAttributeFailure(
  module: LlvmModule,
  caller: Func,
  call: Instruction,
  { header }: Signature,
): string | null {
  const attributes = module.attributes.expandGroups(header.attributes);
  if (/\baddrspace\(/.test(header.attributes)) return 'is in a non-default address space';
  if (attributes.has('jumptable')) return 'is marked jumptable, so its address may not be compared';
  const restrictingAttribute = CALLER_RESTRICTING_ATTRIBUTES.find((name) => attributes.has(name));
  if (restrictingAttribute) return `is marked ${restrictingAttribute}`;
  const callerAttributes = module.attributes.expandGroups(getFunctionHeader(caller).attributes);
  const isAlwaysInline = attributes.has('alwaysinline') || getCallAttributes(module, call).has('alwaysinline');
  const hasDifferentTarget = TARGET_ATTRIBUTES.some((name) => attributes.get(name) !== callerAttributes.get(name));
  return isAlwaysInline && hasDifferentTarget
    ? 'would be force-inlined into a caller with different target features'
    : null;
}

function findLinkageFailure(
  module: LlvmModule,
  caller: Func,
  { symbol, header, isDefinition }: Signature,
): string | null {
  if (!isDefinition || header.linkage.includes('available_externally')) {
    return isAddressTakenCached(module, symbol)
      ? null
      : 'is neither defined nor address-taken in this module, so a guard might fail to link or load';
  }
  if (!/\b(internal|private)\b/.test(header.linkage)) return null;
  const getComdatName = (attributes: string, name: string): string | null => {
    const argument = getAttributeArgument(module.attributes.expandGroups(attributes), 'comdat');
    return argument === null ? null : argument ? toFunctionName(argument) : name;
  };
  const comdat = getComdatName(header.attributes, toFunctionName(symbol));
  const isInDifferentComdat =
    comdat !== null && comdat !== getComdatName(getFunctionHeader(caller).attributes, caller.name);
  return isInDifferentComdat ? 'is local to a comdat that the linker may discard' : null;
}

/** After a guard, LLVM folds a comparison of the callee with another function, even if the linker makes them equal. */
function findAddressComparison(
  module: LlvmModule,
  call: Instruction,
  symbol: string,
  cache: ComparedAddressCache,
): string | null {
  const [callee] = call.operands;
  if (callee.kind === 'constant') return null;
  const addresses = cache.get(callee) ?? callee.users.flatMap((user) => getComparedAddress(module, user)?.text ?? []);
  cache.set(callee, addresses);
  const isCompared = addresses.some((address) => address !== symbol);
  return isCompared ? 'may have the same address as another symbol with which the callee is compared' : null;
}

const addressTakenCaches = new WeakMap<LlvmModule, Map<string, boolean>>();

function isAddressTakenCached(module: LlvmModule, symbol: string): boolean {
  const cache = addressTakenCaches.get(module) ?? new Map<string, boolean>();
  addressTakenCaches.set(module, cache);
  if (!cache.has(symbol)) cache.set(symbol, isAddressTaken(module, symbol));
  return cache.get(symbol) === true;
}
