import { getCalleeSymbol, isFuncletPad } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { findFrameDependency } from '../frame.ts';
import { getFunctionAttributes } from '../function-attributes.ts';
import { findPrivateComdatMember } from '../inline/legality.ts';
import { findRecursiveTailCall } from '../tail-calls.ts';
import { isLifetimeMarker, getLifetimeObject } from './lifetimes.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';

/** Returns the failure that prevents any extraction from `func`, or null. */
export function checkFunctionExtractable(module: LlvmModule, func: Func): LegalityFailure | null {
  const attributes = getFunctionAttributes(module, func);
  const attribute = ['naked', 'presplitcoroutine', 'addrspace'].find((name) => attributes.has(name));
  if (attribute)
    return { code: 'function-attribute', reason: `Cannot extract code from a function marked ${attribute}.` };
  const member = attributes.has('comdat') && findPrivateComdatMember(module, func);
  if (member) return { code: 'comdat-member', reason: `The linker may discard ${member} along with the function.` };
  if (!attributes.has('personality')) return null;
  const pads = func.blocks.map((block) => block.firstNonPhi);
  const blocker = pads.find((pad) => pad && isFuncletPad(pad));
  return blocker ? { code: 'funclets', reason: 'The function handles exceptions with funclets.', blocker } : null;
}

/** Returns the failure that excludes `block` from every region, or null. */
export function checkBlockExtractable(module: LlvmModule, block: Block): LegalityFailure | null {
  if (block.addressTaken) return { code: 'address-taken', reason: `The address of block ${block.label} is taken.` };
  for (let blocker = block.first; blocker; blocker = blocker.next) {
    const description = checkInstructionMovable(module, blocker);
    if (description) return { code: 'immovable', reason: `Block ${block.label} contains ${description}.`, blocker };
  }
  const blocker = findRecursiveTailCall(module, block);
  const reason = `Block ${block.label} ends in a possibly recursive tail call, so extracting it would grow the stack.`;
  return blocker && { code: 'tail-recursion', reason, blocker };
}

/** Checks only the control flow of `blocks`, whose first element is the header. Returns null if it is legal. */
export function checkRegionControlFlow(
  blocks: readonly Block[],
  regionBlocks: ReadonlySet<Block>,
): LegalityFailure | null {
  const [header] = blocks;
  if (isLandingPadBlock(header)) {
    return { code: 'exception-pad', reason: `The region starts at the exception pad ${header.label}.` };
  }
  for (const block of blocks) {
    const entry = block !== header && block.predecessors.find(({ from }) => !regionBlocks.has(from));
    if (entry) {
      const reason = `The region has a second entry: block ${block.label} is reached from ${entry.from.label}.`;
      return { code: 'several-entries', reason };
    }
    const { terminator, successors } = block;
    if (terminator.op === 'invoke' && !regionBlocks.has(successors[1].to)) {
      const reason = `Block ${block.label} unwinds to ${successors[1].to.label}, which is outside the region.`;
      return { code: 'unwinds-outside', reason, blocker: terminator };
    }
  }
  return blocks.some(hasExceptionHandling) ? checkExceptionFlow(blocks, regionBlocks) : null;
}

export function hasExceptionHandling(block: Block): boolean {
  const { op } = block.terminator;
  return op === 'invoke' || op === 'resume' || isLandingPadBlock(block);
}

function isLandingPadBlock(block: Block): boolean {
  return block.firstNonPhi?.op === 'landingpad';
}

/** Code generation drops a `resume` that no landing pad in its function reaches, so both must be in one function. */
function checkExceptionFlow(blocks: readonly Block[], regionBlocks: ReadonlySet<Block>): LegalityFailure | null {
  const handlerBlocks = new Set(blocks.filter(isLandingPadBlock));
  for (const block of handlerBlocks) {
    for (const { to } of block.successors) {
      if (regionBlocks.has(to)) handlerBlocks.add(to);
      else return { code: 'exception-leaves', reason: `Exception handling leaves the region at block ${to.label}.` };
    }
  }
  const normalBlocks = new Set([blocks[0]]);
  for (const { terminator, successors, label } of normalBlocks) {
    if (terminator.op === 'resume') {
      const reason = `Block ${label} resumes an exception whose landing pad is outside the region.`;
      return { code: 'foreign-resume', reason, blocker: terminator };
    }
    for (const { to } of successors) if (regionBlocks.has(to) && !isLandingPadBlock(to)) normalBlocks.add(to);
  }
  return null;
}

function checkInstructionMovable(module: LlvmModule, instruction: Instruction): string | null {
  if (instruction.op === 'alloca') return 'a stack allocation';
  if (getCalleeSymbol(instruction)?.startsWith('@llvm.eh.typeid.for'))
    return 'an exception type ID, numbered per function';
  if (isLifetimeMarker(instruction)) {
    const object = getLifetimeObject(instruction);
    return object.kind === 'instruction' && object.op !== 'alloca' ? 'a lifetime marker on an unknown object' : null;
  }
  return findFrameDependency(module, instruction);
}
