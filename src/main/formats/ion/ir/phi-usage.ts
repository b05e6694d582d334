import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { IMPLICITLY_USED, getOperands } from './details.ts';
import type { ObservableSlots } from './observable-slots.ts';

/** `cyclic`: the phi has no other use than as an input to a phi cycle, which Ion treats as a use. */
export type PhiUsage = 'used' | 'cyclic';

/** Classifies all phis in linear time, instead of searching from each one. The result omits unused phis. */
export function findPhiUsage(func: Func, slots: ObservableSlots): Map<Instruction, PhiUsage> {
  const phis = func.blocks.flatMap((block) => block.getPhis());
  const usedPhis = new Set(phis.filter((phi) => phi.hasFlag(IMPLICITLY_USED) || phi.users.some(isComputation)));
  for (const block of func.blocks) {
    for (const instruction of block.getInstructions()) {
      if (instruction.role !== 'resume') continue;
      for (const { value } of slots.getSlots(instruction)) if (value.op === 'phi') usedPhis.add(value);
    }
  }
  for (const phi of usedPhis) for (const input of getPhiInputs(phi)) usedPhis.add(input);

  // The remaining phis are used only by each other. Repeatedly removing those without uses leaves the cycle inputs.
  const remainingUseCounts = new Map(
    phis.filter((phi) => !usedPhis.has(phi)).map((phi) => [phi, phi.executableUseCount]),
  );
  const unusedPhis = new Set([...remainingUseCounts.keys()].filter((phi) => phi.executableUseCount === 0));
  for (const phi of unusedPhis) {
    for (const input of getPhiInputs(phi)) {
      const remainingUseCount = (remainingUseCounts.get(input) ?? Infinity) - 1;
      remainingUseCounts.set(input, remainingUseCount);
      if (remainingUseCount === 0) unusedPhis.add(input);
    }
  }
  return new Map(phis.filter((phi) => !unusedPhis.has(phi)).map((phi) => [phi, usedPhis.has(phi) ? 'used' : 'cyclic']));
}

function isComputation(user: Instruction): boolean {
  return user.role === 'executable' && user.op !== 'phi';
}

function getPhiInputs(phi: Instruction): Instruction[] {
  return getOperands(phi).filter((input) => input.op === 'phi');
}
