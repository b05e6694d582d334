import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { VOID } from '../../../../core/ir/type.ts';
import { makeCall, withDebugLocation } from '../../ir/build.ts';
import { makeSymbolAddress } from '../../ir/constants.ts';
import { declareFunction } from '../../ir/declarations.ts';
import { getCalleeSymbol } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';

/* LLVM folds guards into a switch on the same value if the switch is alone in its block. This call emits no code. */

const BARRIER_SYMBOL = '@llvm.sideeffect';

export function insertFoldBarrier(module: LlvmModule, switchInstruction: Instruction): void {
  declareFunction(module, `void ${BARRIER_SYMBOL}() nofree nosync nounwind willreturn`);
  const barrier = withDebugLocation(switchInstruction, makeCall(VOID, makeSymbolAddress(BARRIER_SYMBOL), []));
  switchInstruction.parent.insert(barrier, switchInstruction);
}

/** Returns whether `switchInstruction` had a barrier. */
export function removeFoldBarrier(switchInstruction: Instruction): boolean {
  const { first } = switchInstruction.parent;
  if (first?.next !== switchInstruction || !isFoldBarrier(first)) return false;
  first.erase();
  return true;
}

export function isFoldBarrier(instruction: Instruction): boolean {
  return getCalleeSymbol(instruction) === BARRIER_SYMBOL;
}

/** Returns the first instruction of `block`, or the second if the first is a barrier. */
export function getInstructionAfterBarrier({ first }: Block): Instruction | null {
  return first && isFoldBarrier(first) ? first.next : first;
}
