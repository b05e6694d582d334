import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType, POINTER, VOID } from '../../../../core/ir/type.ts';
import { Constant, type Value } from '../../../../core/ir/value.ts';
import { makeCall, makeInstruction, withName } from '../../ir/build.ts';
import { makeSymbolAddress } from '../../ir/constants.ts';
import { declareVariable } from '../../ir/declarations.ts';
import type { Allocation } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { SCRATCH_BYTES } from './legality.ts';

const ZEROS_SYMBOL = '@hotbench.zeros';
const SCRATCH_TYPE = getIntType(SCRATCH_BYTES * 8);

/** The addresses that the loads and stores of one function access while their arm is not selected. */
export class ScratchMemory {
  readonly #module: LlvmModule;
  readonly #func: Func;
  #stackSlot: Instruction | null = null;

  constructor(module: LlvmModule, func: Func) {
    this.#module = module;
    this.#func = func;
  }

  /** Loads read a constant, so that they never wait for a redirected store. */
  getAddress(access: Instruction): Value {
    if (access.op === 'store') return (this.#stackSlot ??= this.#addStackSlot());
    const definition = `private unnamed_addr constant ${SCRATCH_TYPE.text} 0, align ${SCRATCH_BYTES}`;
    declareVariable(this.#module, ZEROS_SYMBOL, definition);
    return makeSymbolAddress(ZEROS_SYMBOL);
  }

  /** An empty `asm` uses the slot. Otherwise SROA would delete it, and turn each store back into a branch. */
  #addStackSlot(): Instruction {
    const { entry } = this.#func;
    const allocation: Allocation = { type: SCRATCH_TYPE, suffix: `, align ${SCRATCH_BYTES}` };
    const slot = entry.insert(withName('scratch', makeInstruction('alloca', POINTER, [], '', allocation)), entry.first);
    const use = makeCall(VOID, new Constant(POINTER, 'asm "", "=*m"'), [slot], {
      argumentAttributes: [`elementtype(${SCRATCH_TYPE.text})`],
      attributes: this.#module.attributes.internGroup(['nounwind', 'memory(argmem: write)']),
    });
    let firstNonAlloca = slot;
    while (firstNonAlloca.op === 'alloca' && firstNonAlloca.next) firstNonAlloca = firstNonAlloca.next;
    entry.insert(use, firstNonAlloca);
    return slot;
  }
}
