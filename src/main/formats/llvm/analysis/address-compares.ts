import { readGuard } from '../ir/guards.ts';
import type { LlvmModule } from '../module.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Constant } from '../../../core/ir/value.ts';
import { haveDistinctAddresses } from './symbol-addresses.ts';

/*
 * LLVM assumes that different symbols have different addresses: once `p == @a` is known, it folds `p == @b` to false.
 * If the linker makes them equal, the first comparison to execute decides, so their order must not change.
 */

/** Above this number of compared symbols, the quadratic distinctness check is skipped and assumed to fail. */
const MAX_CHECKED_SYMBOLS = 64;

/** Returns the global address that `compare` tests, or null. Call guards are exempt: equal targets are the same code. */
export function getComparedAddress({ metadata }: LlvmModule, compare: Instruction): Constant | null {
  if (compare.op !== 'icmp') return null;
  const address = compare.operands.find(
    (value): value is Constant => value.kind === 'constant' && /@/.test(value.text),
  );
  const isCallGuard = (): boolean => compare.users.every((user) => readGuard(metadata, user)?.pass === 'chain.call');
  return address && !isCallGuard() ? address : null;
}

/** Returns the instructions that depend on an address comparison, if `func` compares with symbols that may be equal. */
export function findOrderDependentInstructions(module: LlvmModule, func: Func): Set<Instruction> {
  const instructions = new Set<Instruction>();
  const addressesByText = new Map<string, Constant>();
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const address = getComparedAddress(module, instruction);
      if (!address) continue;
      instructions.add(instruction);
      addressesByText.set(address.text, address);
    }
  }
  const addresses = [...addressesByText.values()];
  const areAllDistinct =
    addresses.length <= MAX_CHECKED_SYMBOLS &&
    addresses.every((a, i) => addresses.slice(0, i).every((b) => haveDistinctAddresses(module, a, b)));
  if (areAllDistinct) return new Set();
  for (const instruction of instructions) for (const user of instruction.users) instructions.add(user);
  return instructions;
}
