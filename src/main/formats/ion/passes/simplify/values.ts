import { IMPLICITLY_USED, isGuard, getOperands } from '../../ir/details.ts';
import { formatValueName } from '../../ir/text.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { getUniqueIncomingValue } from '../../../../core/transform/simplify-cfg.ts';
import { preserveValue, preserveOperands, type EditListener } from './edit-listener.ts';

export function removeTrivialPhis(func: Func, listener: EditListener): void {
  const worklist = func.blocks.flatMap((block) => block.getPhis()).reverse();
  for (let phi = worklist.pop(); phi; phi = worklist.pop()) {
    const input = phi.block && !isGuard(phi) ? getUniqueIncomingValue(phi) : null;
    if (input?.kind !== 'instruction') continue;
    listener.reportEdit(
      phi,
      'trivial-phi',
      `Replaced ${formatValueName(phi)} with its only input, ${formatValueName(input)}.`,
    );
    if (phi.hasFlag(IMPLICITLY_USED))
      preserveValue(input, `it replaces the implicitly used ${formatValueName(phi)}`, listener);
    for (const user of phi.users) if (user.op === 'phi') worklist.push(user);
    phi.replaceUses(input);
    phi.erase();
  }
}

/** A value is live if an instruction with side effects, including a resume point, transitively uses it. */
export function removeDeadCode(func: Func, listener: EditListener): void {
  const instructions = func.blocks.flatMap((block) => block.getInstructions());
  const liveValues = new Set(
    instructions.filter((instruction) => !instruction.next || func.dialect.hasSideEffects(instruction)),
  );
  for (const instruction of liveValues) for (const operand of getOperands(instruction)) liveValues.add(operand);
  const deadValues = instructions.filter((instruction) => !liveValues.has(instruction));
  for (const instruction of deadValues) {
    listener.reportEdit(
      instruction,
      'dead-code',
      `Removed ${formatValueName(instruction)}: no live instruction or resume point uses it.`,
    );
    if (instruction.op !== 'phi') preserveOperands(instruction, listener);
  }
  for (const instruction of deadValues) instruction.erase();
}
