import { assertDefined } from '../../../../core/errors.ts';
import { getCallArguments, getCallSite, getFunctionHeader } from '../../ir/details.ts';
import { findUnknownAttribute } from '../../analysis/effects.ts';
import type { LlvmModule } from '../../module.ts';
import { toSymbol } from '../../ir/names.ts';
import { findSymbolReferences } from '../../reader/source.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { findFrameDependency } from '../frame.ts';
import { getFunctionAttributes } from '../function-attributes.ts';
import { findRecursiveTailCall } from '../tail-calls.ts';
import { checkAttributeCompatibility } from './attributes.ts';
import { toLegalityFailure, type LegalityFailure } from '../../../../core/pass/legality.ts';
import { isPrivateToComdat } from '../../ir/declarations.ts';

/* The `reason` of each failure is a clause, such as "it takes a variable number of arguments". */

const NON_CLONABLE_ATTRIBUTES = ['naked', 'optnone', 'presplitcoroutine', 'returns_twice', 'noduplicate'];

/** Checks that a clone of the body may replace `func`, either as another function or inlined into a caller. */
export function checkClonable(module: LlvmModule, func: Func): LegalityFailure | null {
  return toLegalityFailure('not-clonable', findNonClonableReason(module, func));
}

function findNonClonableReason(module: LlvmModule, func: Func): string | null {
  const attributes = getFunctionAttributes(module, func);
  const attribute = NON_CLONABLE_ATTRIBUTES.find((name) => attributes.has(name));
  if (attribute) return `it is ${attribute}`;
  if (module.getFunctionInfo(func.name) && module.symbols.isInterposable(toSymbol(func.name))) {
    return 'the linker may replace it with another definition';
  }
  for (const block of func.blocks) {
    if (block.addressTaken) return `the address of its block ${block.label} is taken`;
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const frameDependency = findFrameDependency(module, instruction);
      if (frameDependency) return `it contains ${frameDependency}`;
    }
  }
  const member = attributes.has('comdat') && findPrivateComdatMember(module, func);
  return member ? `it uses ${member}, which the linker may discard with its comdat` : null;
}

/** Checks the conditions that are independent of the call site. Traverses the body of `callee`. */
export function checkCalleeInlinable(module: LlvmModule, callee: Func): LegalityFailure | null {
  return toLegalityFailure('not-inlinable', findNonInlinableCalleeReason(module, callee));
}

function findNonInlinableCalleeReason(module: LlvmModule, callee: Func): string | null {
  if (getFunctionAttributes(module, callee).has('noinline')) return 'it is noinline';
  if (getFunctionHeader(callee).variadic) return 'it takes a variable number of arguments';
  const frameParameter = callee.parameters.find(({ attributes }) =>
    /inalloca|preallocated|swift(error|async)/.test(attributes),
  );
  return frameParameter
    ? `it has a parameter marked ${frameParameter.attributes}`
    : findNonClonableReason(module, callee);
}

/** Checks `call`, assuming that `callee` passed `checkCalleeInlinable`. For a recursive call, inline a clone. */
export function checkCallSiteInlinable(module: LlvmModule, call: Instruction, callee: Func): LegalityFailure | null {
  return toLegalityFailure('not-inlinable', findNonInlinableCallReason(module, call, callee));
}

function findNonInlinableCallReason(module: LlvmModule, call: Instruction, callee: Func): string | null {
  const caller = assertDefined(call.parent.func, 'function');
  const site = getCallSite(call);
  if (call.op === 'callbr' || site.tail === 'musttail') return `the call is a ${site.tail || call.op}`;
  if (site.bundles.length > 0) return `the call has the operand bundle "${site.bundles[0].tag}"`;
  if (module.attributes.expandGroups(site.attributes).has('noinline')) return 'the call is noinline';
  const unknownAttribute = findUnknownAttribute(module, call);
  if (unknownAttribute) return `the call has ${unknownAttribute}`;
  if (!hasMatchingSignature(call, callee)) return "the call does not match the callee's signature";
  if (call.op === 'invoke' && call.parent.successors[1].to.firstNonPhi?.op !== 'landingpad') {
    return 'the call unwinds to a funclet';
  }
  // After inlining, the callee's tail calls would no longer be in tail position.
  if (site.tail === 'tail' && findRecursiveTailCall(module, call.parent) === call) {
    return 'the call may be part of a cycle of tail calls';
  }
  const attributes = getFunctionAttributes(module, caller);
  const attribute = ['optnone', 'naked', 'presplitcoroutine'].find((name) => attributes.has(name));
  return attribute
    ? `the caller is ${attribute}`
    : checkAttributeCompatibility(attributes, getFunctionAttributes(module, callee));
}

export function checkInlinable(module: LlvmModule, call: Instruction, callee: Func): LegalityFailure | null {
  if (call.parent.func?.name === callee.name) return { code: 'not-inlinable', reason: 'the call is recursive' };
  return checkCallSiteInlinable(module, call, callee) ?? checkCalleeInlinable(module, callee);
}

export function hasMatchingSignature(call: Instruction, callee: Func): boolean {
  const { convention, argumentAttributes } = getCallSite(call);
  const header = getFunctionHeader(callee);
  const values = getCallArguments(call);
  if (call.type !== header.returnType || convention !== header.convention) return false;
  return (
    values.length === callee.parameters.length &&
    callee.parameters.every(
      ({ type, attributes }, i) =>
        type === values[i].type &&
        attributes.includes('byval') === argumentAttributes[i].includes('byval') &&
        !(attributes.includes('byval') && type.size !== 0),
    )
  );
}

export function findPrivateComdatMember(module: LlvmModule, func: Func): string | null {
  for (const { operands } of func.blocks.flatMap((block) => block.getInstructions())) {
    for (const operand of operands) {
      if (operand.kind !== 'constant' || !operand.text.includes('@')) continue;
      for (const symbol of findSymbolReferences(operand.text).keys()) {
        if (isPrivateToComdat(module, symbol)) return symbol;
      }
    }
  }
  return null;
}
