import { getCalleeSymbol, getFunctionHeader, isFuncletPad } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { isReturnsTwiceCall, findFrameDependency } from '../../transform/frame.ts';
import { getFunctionAttributes } from '../../transform/function-attributes.ts';
import { findPrivateComdatMember } from '../../transform/inline/legality.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';

/* The `reason` of each failure is a noun phrase. */

const UNSPLITTABLE_ATTRIBUTE_PATTERN =
  /^(naked|optnone|presplitcoroutine|returns_twice|gc|"interrupt"|"thunk"|sanitize_\w+)$/;
const FRAME_ARGUMENT_PATTERN = /\b(inalloca|preallocated|swifterror|swiftasync)\b/;

/** Returns the failure that makes every bailout in `func` illegal, or null. */
export function checkFunctionSplittable(module: LlvmModule, func: Func): LegalityFailure | null {
  const attributes = getFunctionAttributes(module, func);
  const createFailure = (reason: string, blocker?: Instruction): LegalityFailure => ({
    code: 'unsplittable',
    reason,
    blocker,
  });
  const attribute = [...attributes.keys()].find((name) => UNSPLITTABLE_ATTRIBUTE_PATTERN.test(name));
  if (attribute) return createFailure(`the attribute ${attribute}`);
  if (getFunctionHeader(func).linkage.includes('available_externally'))
    return createFailure('available_externally linkage');
  const frameParameter = func.parameters.find((parameter) => FRAME_ARGUMENT_PATTERN.test(parameter.attributes));
  if (frameParameter) return createFailure(`a parameter marked ${frameParameter.attributes}`);
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const { op, flags } = instruction;
      if (op === 'alloca' && FRAME_ARGUMENT_PATTERN.test(flags))
        return createFailure(`a ${flags} stack slot`, instruction);
      if (isFuncletPad(instruction)) return createFailure('funclets', instruction);
      if (isReturnsTwiceCall(module, instruction)) return createFailure('a call that returns twice', instruction);
    }
  }
  const member = attributes.has('comdat') && findPrivateComdatMember(module, func);
  return member ? createFailure(`a use of ${member}, which the linker may discard with its comdat`) : null;
}

/** Maps each block that is an illegal bailout target to the reason: it reaches code that must execute in `func`. */
export function findIllegalBailoutTargets(
  module: LlvmModule,
  func: Func,
  recursiveTailCalls: Instruction[],
): Map<Block, LegalityFailure> {
  const frameFailures = new Map<Block, LegalityFailure>();
  const exceptionFailures = new Map<Block, LegalityFailure>();
  for (const blocker of recursiveTailCalls) {
    const reason = 'a possibly recursive tail call, so repeated bailouts would grow the stack';
    frameFailures.set(blocker.parent, { code: 'tail-recursion', reason, blocker });
  }
  for (const block of func.blocks) {
    if (block.addressTaken)
      frameFailures.set(block, { code: 'tied-to-frame', reason: 'a block whose address is taken' });
    for (let blocker = block.first; blocker; blocker = blocker.next) {
      const reason = findFrameDependency(module, blocker);
      if (reason) frameFailures.set(block, { code: 'tied-to-frame', reason, blocker });
      if (blocker.op === 'resume' || getCalleeSymbol(blocker)?.startsWith('@llvm.eh.typeid.for')) {
        const reason = 'a handler for an exception that was caught in this frame';
        exceptionFailures.set(block, { code: 'exception-in-flight', reason, blocker });
      }
    }
  }
  propagateToPredecessors(frameFailures, () => true);
  // Stop at landing pads: an exception thrown after the bailout is caught in the continuation's frame.
  propagateToPredecessors(exceptionFailures, (edge) => edge.to.firstNonPhi?.op !== 'landingpad');
  return new Map([...exceptionFailures, ...frameFailures]);
}

function propagateToPredecessors(
  failures: Map<Block, LegalityFailure>,
  shouldPropagate: (edge: Edge) => boolean,
): void {
  for (const [block, failure] of failures) {
    for (const edge of block.predecessors) {
      if (!failures.has(edge.from) && shouldPropagate(edge)) failures.set(edge.from, failure);
    }
  }
}
