import { withAttachment } from '../../ir/attachments.ts';
import { makeInstruction } from '../../ir/build.ts';
import { getCalleeSymbol } from '../../ir/details.ts';
import { getCallAttributes } from '../../analysis/effects.ts';
import { getWeights } from '../../profile/weights.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Editor } from './editor.ts';
import { matchInstruction } from './patterns.ts';
import { hasJumpTerminator } from './simplify-cfg.ts';

/** Converts `invoke` to a call if it cannot unwind, or if its landing pad only resumes unwinding. */
export function simplifyInvoke(editor: Editor, invoke: Instruction): void {
  const { module, worklist } = editor;
  const [normal, unwind] = invoke.parent.successors;
  const pad = unwind.to.firstNonPhi;
  // With funclet-based exception handling, a hardware exception may unwind from a `nounwind` call.
  if (pad?.op !== 'landingpad') return;
  if (!isTrivialLandingPad(pad) && !getCallAttributes(module, invoke).has('nounwind')) return;
  const call = makeInstruction('call', invoke.type, [...invoke.operands], invoke.flags, invoke.detail);
  const { name, number, origin, attachments } = invoke;
  Object.assign(call, { name, number, origin, attachments });
  if (getWeights(module.metadata, invoke)?.values.length === 2)
    call.attachments = withAttachment(attachments, 'prof', null);
  invoke.replaceUses(worklist.insert(call, invoke));
  editor.foldToEdge(normal);
}

/** If `block` is a landing pad that only resumes, converts the invokes that unwind to it into calls. */
export function removeTrivialLandingPad(editor: Editor, block: Block): void {
  const pad = block.firstNonPhi;
  if (pad?.op !== 'landingpad' || !isTrivialLandingPad(pad)) return;
  for (const { from } of block.predecessors.toReversed()) {
    if (from.last?.op === 'invoke') simplifyInvoke(editor, from.last);
  }
}

function isTrivialLandingPad(pad: Instruction): boolean {
  if (pad.operands.length > 0) return false;
  const terminator = skipDebugAndLifetimeMarkers(pad.next);
  if (terminator?.op === 'resume') return terminator.operands[0] === pad;
  if (terminator?.op !== 'br' || !hasJumpTerminator(pad.parent)) return false;
  const [outgoingEdge] = pad.parent.successors;
  const resume = skipDebugAndLifetimeMarkers(outgoingEdge.to.firstNonPhi);
  const phi = resume?.op === 'resume' ? matchInstruction(resume.operands[0], 'phi') : null;
  return phi?.block === outgoingEdge.to && phi.operands[outgoingEdge.predecessorIndex] === pad;
}

function skipDebugAndLifetimeMarkers(start: Instruction | null): Instruction | null {
  let instruction = start;
  while (
    instruction &&
    (instruction.role === 'debug' || getCalleeSymbol(instruction)?.startsWith('@llvm.lifetime.end'))
  )
    instruction = instruction.next;
  return instruction;
}
