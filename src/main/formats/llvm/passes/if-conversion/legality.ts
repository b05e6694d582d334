import type { Instruction } from '../../../../core/ir/instruction.ts';
import { POINTER } from '../../../../core/ir/type.ts';
import { isSameValue, type Value } from '../../../../core/ir/value.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';
import { getMemoryAccess, getPointerOperand } from '../../analysis/address.ts';
import { isSpeculatable } from '../../analysis/effects.ts';
import { getCalleeSymbol } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { getJoinEdge, type ConditionalRegion } from './region.ts';

/** The size and alignment of the memory that a load or store accesses while its arm is not selected. */
export const SCRATCH_BYTES = 16;

export function isMemoryAccess({ op }: Instruction): boolean {
  return op === 'load' || op === 'store';
}

/** Debug records and assumptions hold only on their own path, and may be erased. */
export function isDiscardable(instruction: Instruction): boolean {
  return instruction.role === 'debug' || getCalleeSymbol(instruction) === '@llvm.assume';
}

/** Returns the instructions of the arms that will execute unconditionally. */
export function listSpeculatedInstructions(blocks: readonly { getInstructions(): Instruction[] }[]): Instruction[] {
  return blocks
    .flatMap((block) => block.getInstructions())
    .filter((instruction) => instruction.op !== 'phi' && instruction.op !== 'br' && !isDiscardable(instruction));
}

/** Returns the values of the join's `phi` from the true and the false arm. */
export function getJoinInputs({ arms }: ConditionalRegion, phi: Instruction): [Value, Value] {
  const [ifTrue, ifFalse] = arms.map((arm) => phi.operands[getJoinEdge(arm).predecessorIndex]);
  return [ifTrue, ifFalse];
}

/** Returns the phis of the join that need a select. */
export function listSelectedPhis(region: ConditionalRegion): Instruction[] {
  return region.join.getPhis().filter((phi) => !isSameValue(...getJoinInputs(region, phi)));
}

export function findLegalityFailure(
  module: LlvmModule,
  region: ConditionalRegion,
  allowsMemory: boolean,
): LegalityFailure | null {
  for (const blocker of listSpeculatedInstructions(region.arms.flatMap(({ blocks }) => blocks))) {
    const description = describeSpeculationFailure(module, blocker, allowsMemory);
    if (description) return { code: 'not-speculatable', reason: `An arm of the branch has ${description}.`, blocker };
  }
  const blocker = listSelectedPhis(region).find((phi) => !hasConditionalMove(phi, region.branch.operands[0]));
  const reason = `A select of type ${blocker?.type.text} on this condition would be compiled to a branch.`;
  return blocker ? { code: 'no-conditional-move', reason, blocker } : null;
}

function describeSpeculationFailure(
  module: LlvmModule,
  instruction: Instruction,
  allowsMemory: boolean,
): string | null {
  if (!isMemoryAccess(instruction))
    return isSpeculatable(module, instruction) ? null : 'an instruction that may trap or has side effects';
  if (instruction.flags !== '') return 'a volatile or atomic access';
  if (!allowsMemory) return 'a load or store, and the option `memory` is off';
  const pointer = getPointerOperand(instruction);
  const { size, alignment } = getMemoryAccess(module, instruction);
  const isSwiftError =
    pointer.kind === 'argument'
      ? pointer.attributes.includes('swifterror')
      : pointer.kind === 'instruction' && pointer.hasFlag('swifterror');
  const isRedirectable =
    pointer.type === POINTER && size <= SCRATCH_BYTES && alignment <= SCRATCH_BYTES && !isSwiftError;
  return isRedirectable ? null : 'an access that cannot be redirected to scratch memory';
}

/** On x86-64, a floating-point select is branch-free only if its condition compares values of the same type. */
function hasConditionalMove({ type }: Instruction, condition: Value): boolean {
  if (type.kind !== 'float') return type.kind === 'pointer' || (type.kind === 'int' && type.size <= 128);
  return (
    condition.kind === 'instruction' &&
    condition.op === 'fcmp' &&
    condition.operands[0].type === type &&
    type.size <= 64
  );
}
