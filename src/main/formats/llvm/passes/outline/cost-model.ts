import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getLabel, type Value } from '../../../../core/ir/value.ts';
import { estimateCodeSize, isMachineCall } from '../../transform/code-size.ts';
import { estimateCallSize, countRegionResults } from '../../transform/extract/cost.ts';
import { isLifetimeMarker } from '../../transform/extract/lifetimes.ts';
import type { Region } from '../../transform/extract/region.ts';
import type { RemarkInput } from '../../../../core/pass/pass.ts';
import type { OutlineOptions } from './options.ts';

/** Cost in instructions of adding a call to a call-free path that rejoins hot code: it clobbers live registers. */
const FIRST_CALL_PENALTY = 6;

/** The minimum saving scales with function size, because each new call perturbs register allocation. */
const BLOCKS_PER_SCALE_STEP = 25;
const MAX_SCALE_FACTOR = 6;

/** `evaluateRegion` returns the code `cold-region` if extracting the region is profitable. */
export class OutliningCostModel {
  readonly #maxValues: number;
  readonly #minSaving: number;
  /** Hot allocas that LLVM can promote to registers, and pointers into them. Passing one to a call makes it escape. */
  readonly #promotablePointers = new Set<Value>();

  constructor(options: OutlineOptions, func: Func, coldBlocks: ReadonlySet<Block>) {
    const scaleFactor = Math.min(MAX_SCALE_FACTOR, Math.ceil(func.blocks.length / BLOCKS_PER_SCALE_STEP));
    this.#maxValues = options.maxValues;
    this.#minSaving = options.minSaving * scaleFactor;
    for (const slot of func.entry.getInstructions()) {
      if (slot.op === 'alloca')
        for (const pointer of findPromotablePointers(slot, coldBlocks)) this.#promotablePointers.add(pointer);
    }
  }

  evaluateRegion(region: Region): Pick<RemarkInput, 'code' | 'reason' | 'value' | 'threshold'> {
    const escapingInput = region.inputs.find((input) => this.#promotablePointers.has(input));
    if (escapingInput) {
      return {
        code: 'pins-hot-slot',
        reason: `Passing %${getLabel(escapingInput)} would prevent promotion of a hot variable to a register.`,
      };
    }
    const valueCount = region.inputs.length + countRegionResults(region);
    if (valueCount > this.#maxValues) {
      const reason = `The region has ${valueCount} inputs and outputs, above the limit of ${this.#maxValues}.`;
      return { code: 'too-many-values', reason, value: valueCount, threshold: this.#maxValues };
    }
    const size = estimateCodeSize(region.blocks);
    if (Number.isNaN(size)) return { code: 'unknown-size', reason: 'The machine code size cannot be estimated.' };
    const addsFirstCall =
      region.exits.length > 0 && !region.blocks.some((b) => b.getInstructions().some(isMachineCall));
    const cost = estimateCallSize(region) + (addsFirstCall ? FIRST_CALL_PENALTY : 0);
    const reason = `The cold region is about ${Math.round(size)} instructions, and the call costs ${cost} instructions.`;
    const value = size - cost;
    return {
      code: value >= this.#minSaving ? 'cold-region' : 'too-small',
      reason,
      value,
      threshold: this.#minSaving,
    };
  }
}

function findPromotablePointers(slot: Instruction, coldBlocks: ReadonlySet<Block>): Instruction[] {
  const pointers = [slot];
  let isHot = false;
  for (const pointer of pointers) {
    for (const user of pointer.users) {
      if (user.role !== 'executable' || isLifetimeMarker(user)) continue;
      if (user.op === 'getelementptr' && user.operands.every(({ kind }, i) => i === 0 || kind === 'constant')) {
        pointers.push(user);
      } else if (user.op === 'load' || (user.op === 'store' && user.operands[0] !== pointer)) {
        isHot ||= !coldBlocks.has(user.parent);
      } else return [];
    }
  }
  return isHot ? pointers : [];
}
