import { assertDefined } from '../../../../core/errors.ts';
import { filterAttachments } from '../../ir/attachments.ts';
import { withDebugLocation, makeInstruction, makeJump, makePhi, withName } from '../../ir/build.ts';
import {
  getCalleeSymbol,
  getCallSite,
  getLandingPadClauses,
  isInlineAssembly,
  type CallSite,
} from '../../ir/details.ts';
import { getCallAttributes } from '../../analysis/effects.ts';
import type { LlvmModule } from '../../module.ts';
import { getWeights } from '../../profile/weights.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge, type Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { deriveName, splitBlock } from '../../../../core/transform/blocks.ts';

/** Routes exceptions thrown in `body` to the target of `unwind`, the unwind edge of the inlined invoke. */
export function routeExceptions(module: LlvmModule, body: readonly Block[], unwind: Edge): void {
  const handler = unwind.to;
  const pad = assertDefined(handler.firstNonPhi, 'landing pad');
  const index = unwind.predecessorIndex;
  const instructions = body.flatMap((block) => block.getInstructions());
  // Reverse order, so that splitting a block never moves an instruction twice.
  for (const instruction of instructions.toReversed()) {
    if (instruction.op === 'landingpad') inheritClauses(instruction, pad);
    if (!canThrow(module, instruction)) continue;
    const edge = addEdge(convertToInvoke(module, instruction), handler, (phi) => phi.operands[index]);
    edge.count = 0;
    if (unwind.weight >= 0) [edge.from.successors[0].weight, edge.weight] = [edge.from.count || 1, 0];
  }
  const resumes = instructions.filter(({ op }) => op === 'resume');
  if (resumes.length > 0) forwardResumes(resumes, pad, index);
}

function canThrow(module: LlvmModule, instruction: Instruction): boolean {
  if (instruction.op !== 'call' || getCalleeSymbol(instruction)?.startsWith('@llvm.')) return false;
  const [callee] = instruction.operands;
  if (isInlineAssembly(instruction)) return callee.kind === 'constant' && /^[^"]*\bunwind\b/.test(callee.text);
  return !getCallAttributes(module, instruction).has('nounwind');
}

/** The unwinder checks only the innermost landing pad of a frame, so `inner` must include the clauses of `outer`. */
function inheritClauses(inner: Instruction, outer: Instruction): void {
  for (const operand of outer.operands) inner.addOperand(operand);
  inner.detail = [...getLandingPadClauses(inner), ...getLandingPadClauses(outer)];
  inner.flags ||= outer.flags;
}

/** Returns the block that ends in the new invoke. The caller must add the unwind edge. */
function convertToInvoke(module: LlvmModule, call: Instruction): Block {
  const block = call.parent;
  splitBlock(assertDefined(call.next, 'terminator'), deriveName(block, 'cont'));
  const site: CallSite = { ...getCallSite(call), tail: '' };
  const invoke = makeInstruction('invoke', call.type, [...call.operands], '', site);
  invoke.name = call.name;
  invoke.origin = call.origin;
  const hasCount = getWeights(module.metadata, call) !== null;
  // An invoke cannot have `!tbaa`, and its `!prof` would be read as edge weights instead of a call count.
  invoke.attachments = filterAttachments(call.attachments, (kind) => kind !== 'tbaa' && !(hasCount && kind === 'prof'));
  block.terminator.erase();
  call.replaceUses(block.insert(invoke));
  call.erase();
  return block;
}

/** Replaces each of `resumes` with a jump to just after `pad`, as if `pad` had caught the exception. */
function forwardResumes(resumes: Instruction[], pad: Instruction, unwindIndex: number): void {
  const handler = pad.parent;
  const handlerBody = splitBlock(assertDefined(pad.next, 'terminator'), deriveName(handler, 'body'));
  const originals = new Map<Value, Instruction>();
  for (const value of [pad, ...handler.getPhis()]) {
    const phi = handlerBody.insert(withName(deriveName(value, 'join'), makePhi(value.type)), handlerBody.first);
    value.replaceUses(phi);
    phi.addOperand(value);
    originals.set(phi, value);
  }
  for (const resume of resumes) {
    const block = resume.parent;
    addEdge(block, handlerBody, (phi) => {
      const original = assertDefined(originals.get(phi), 'phi');
      return original === pad ? resume.operands[0] : original.operands[unwindIndex];
    }).count = block.count;
    block.insert(withDebugLocation(resume, makeJump()));
    resume.erase();
  }
}
