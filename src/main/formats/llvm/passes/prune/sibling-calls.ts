import { getCallArguments, getCallSite, getFunctionHeader } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Type } from '../../../../core/ir/type.ts';
import { isStrictTailCall } from '../../transform/tail-calls.ts';
import { RESUME_INDEX_TYPE } from './continuation.ts';
import type { LiveState } from './live-state.ts';
import { getTargetInfo } from '../../ir/target-info.ts';

const SIBLING_CALL_CONVENTIONS = ['', 'ccc', 'fastcc'];
const MEMORY_ARGUMENT_PATTERN = /\b(byval|sret)\b/;

/** Whether the continuation call may be marked `tail`, which requires that it not access the frame of `func`. */
export function hasNoEscapingStack(func: Func, { stack }: LiveState): boolean {
  if (getFunctionHeader(func).variadic || func.parameters.some(({ attributes }) => attributes.includes('byval')))
    return false;
  const nonEscapingSlots = new Set([...stack.moved, ...stack.copied]);
  return func.blocks.every((block) =>
    block.getInstructions().every((slot) => slot.op !== 'alloca' || nonEscapingSlots.has(slot)),
  );
}

/** Whether the continuation call and all `calls` compile to jumps, so that a cycle of them uses constant stack. */
export function canLowerToSiblingCalls(
  module: LlvmModule,
  func: Func,
  liveState: LiveState,
  calls: Instruction[],
): boolean {
  const registerCount = getArgumentRegisterCount(getTargetInfo(module).triple);
  const canPassInRegisters = (types: Type[]): boolean => types.length <= registerCount && types.every(isRegisterSized);
  const isSiblingCall = (call: Instruction): boolean => {
    const { convention, argumentAttributes } = getCallSite(call);
    if (
      !SIBLING_CALL_CONVENTIONS.includes(convention) ||
      argumentAttributes.some((text) => MEMORY_ARGUMENT_PATTERN.test(text))
    )
      return false;
    return canPassInRegisters(getCallArguments(call).map(({ type }) => type)) && isStrictTailCall(func, call);
  };
  const { points, registers, stack } = liveState;
  if (stack.copied.length > 0 || !canPassInRegisters(points.length > 1 ? [RESUME_INDEX_TYPE, ...registers] : registers))
    return false;
  return (
    SIBLING_CALL_CONVENTIONS.includes(getFunctionHeader(func).convention) &&
    hasNoEscapingStack(func, liveState) &&
    calls.every(isSiblingCall)
  );
}

/** Returns -1 for an unknown target. Without `triple` the target is the host, and every 64-bit ABI has at least 4. */
function getArgumentRegisterCount(triple: string): number {
  if (!triple || /^x86_64.*(windows|mingw|cygwin|uefi)/.test(triple)) return 4;
  return /^(x86_64|aarch64|arm64)/.test(triple) ? 6 : -1;
}

function isRegisterSized({ kind, size }: Type): boolean {
  return kind === 'pointer' || ((kind === 'int' || kind === 'float') && size <= 64);
}
