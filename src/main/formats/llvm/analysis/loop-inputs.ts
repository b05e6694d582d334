import type { Loop, LoopForest } from '../../../core/analysis/loops.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { isOneOf } from '../../../core/ir/opcode.ts';
import type { Value } from '../../../core/ir/value.ts';
import type { Use } from '../../../core/transform/repair-ssa.ts';
import type { LlvmModule } from '../module.ts';
import { isSpeculatable } from './effects.ts';

const MAX_DERIVATION_LENGTH = 8;

export function isLoopInvariant(loops: LoopForest, loop: Loop, value: Value): boolean {
  return value.kind !== 'instruction' || !loops.contains(loop, value.parent);
}

/** Returns the only variable from which `value` is computed, if its instruction is integer arithmetic on one. */
export function getSoleVariableOperand(module: LlvmModule, value: Value): Value | null {
  if (value.kind !== 'instruction' || value.type.kind !== 'int' || !isSpeculatable(module, value)) return null;
  const [operand, ...others] = value.operands.filter(({ kind }) => kind !== 'constant');
  return operand?.type.kind === 'int' && others.every((other) => other === operand) ? operand : null;
}

/**
 * Finds the parameters that `blocks` use, and the integers from which their loops compute invariant bounds, factors,
 * shifts and divisors. Returns one use of each, by an instruction that can hold its probe results.
 */
export function findVersioningInputs(module: LlvmModule, loops: LoopForest, blocks: readonly Block[]): Use[] {
  const usesByInput = new Map<Value, Use>();
  for (const block of blocks) {
    const loop = loops.getInnermostLoop(block);
    for (const user of block.getInstructions().filter(({ op, role }) => role === 'executable' && op !== 'phi')) {
      user.operands.forEach((operand, index) => {
        const isLoopInput = loop && benefitsFromConstant(user) && isLoopInvariant(loops, loop, operand);
        if (operand.kind === 'constant' || !(isLoopInput || operand.kind === 'argument')) return;
        const use = findInputUse(module, { user, index });
        const input = use.user.operands[use.index];
        const isProbeable = input.type.kind === 'int' && input.type.size > 1 && input.type.size <= 64;
        if (isProbeable && !usesByInput.has(input)) usesByInput.set(input, use);
      });
    }
  }
  return [...usesByInput.values()];
}

function benefitsFromConstant({ op }: Instruction): boolean {
  return isOneOf(op, ['icmp', 'mul', 'shl', 'lshr', 'ashr', 'udiv', 'sdiv', 'urem', 'srem']);
}

function findInputUse(module: LlvmModule, start: Use): Use {
  let use = start;
  for (let length = 0; length < MAX_DERIVATION_LENGTH; length++) {
    const value = use.user.operands[use.index];
    const operand = getSoleVariableOperand(module, value);
    if (!operand || value.kind !== 'instruction') break;
    use = { user: value, index: value.operands.indexOf(operand) };
  }
  return use;
}
