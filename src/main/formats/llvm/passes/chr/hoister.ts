import { getMemoryAccess } from '../../analysis/address.ts';
import { mayClobber } from '../../analysis/alias.ts';
import type { SafeLoadAnalysis } from '../../analysis/dereferenceable.ts';
import { filterAttachments } from '../../ir/attachments.ts';
import { getSpeculatedCallSite } from '../../ir/details.ts';
import { isSpeculatable } from '../../analysis/effects.ts';
import type { LlvmModule } from '../../module.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { deriveName } from '../../../../core/transform/blocks.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';

/** Queries about the code between the merged test and the conditionals that it replaces. */
export interface HoistRegion {
  /** Returns the memory writes between the merged test and `instruction`, or null if it is outside the region. */
  getWritesBefore(instruction: Instruction): readonly Instruction[] | null;
  /** Returns the operand that `phiOrSelect` yields if all preceding biased conditions hold, or null if not unique. */
  resolveOperand(phiOrSelect: Instruction): Value | null;
  getSafeLoads(): SafeLoadAnalysis;
}

/** Metadata kept on hoisted clones. A violation yields at most poison, which the merged test freezes. */
const SPECULATABLE_METADATA_KINDS = ['range', 'nonnull', 'prof', 'fpmath'];

/** Creates detached clones that compute values of a `HoistRegion` at its entry. */
export class Hoister {
  /** The detached instructions, in topological order (operands before users). */
  readonly instructions: Instruction[] = [];
  readonly hoistedValues = new Map<Instruction, Value>();
  readonly #module: LlvmModule;
  readonly #region: HoistRegion;

  constructor(module: LlvmModule, region: HoistRegion) {
    this.#module = module;
    this.#region = region;
  }

  hoistValue(root: Value): Value | LegalityFailure {
    const worklist = [root];
    const visited = new Set<Value>();
    for (let value = worklist.at(-1); value; value = worklist.at(-1)) {
      if (value.kind !== 'instruction' || this.#isAvailable(value)) {
        worklist.pop();
        continue;
      }
      const resolvedOperand = this.#region.resolveOperand(value);
      const description = resolvedOperand ? null : this.#findSpeculationFailure(value);
      if (description) return { code: 'not-hoistable', reason: description, blocker: value };
      const unavailableOperands = (resolvedOperand ? [resolvedOperand] : value.operands).filter(
        (input) => !this.#isAvailable(input),
      );
      if (unavailableOperands.length > 0) {
        if (visited.has(value)) return { code: 'not-hoistable', reason: 'a cyclically defined value', blocker: value };
        visited.add(value);
        for (const input of unavailableOperands) worklist.push(input);
        continue;
      }
      const result = resolvedOperand ? this.#getHoistedValue(resolvedOperand) : this.#cloneInstruction(value);
      if (!('kind' in result)) return result;
      this.hoistedValues.set(value, result);
    }
    return this.#getHoistedValue(root);
  }

  /** Appends `instruction`, which is part of the merged test, to `instructions`. */
  appendInstruction(instruction: Instruction): Instruction {
    this.instructions.push(instruction);
    return instruction;
  }

  /** Erases the instructions that have no uses, except `root`. */
  eraseDeadInstructions(root?: Value): void {
    const liveInstructions = this.instructions
      .splice(0)
      .reverse()
      .filter((instruction) => {
        const isLive = instruction.useCount > 0 || instruction === root;
        if (!isLive) instruction.erase();
        return isLive;
      });
    for (const instruction of liveInstructions.reverse()) this.instructions.push(instruction);
  }

  #isAvailable(value: Value): boolean {
    return value.kind !== 'instruction' || this.hoistedValues.has(value) || !this.#region.getWritesBefore(value);
  }

  #getHoistedValue(value: Value): Value {
    return (value.kind === 'instruction' && this.hoistedValues.get(value)) || value;
  }

  #findSpeculationFailure(instruction: Instruction): string | null {
    if (instruction.op === 'phi') return 'a phi with more than one possible incoming value';
    if (instruction.op === 'load') return instruction.flags === '' ? null : 'a volatile or atomic load';
    return isSpeculatable(this.#module, instruction) ? null : 'an instruction that may trap or has side effects';
  }

  #cloneInstruction(original: Instruction): Instruction | LegalityFailure {
    const operands = original.operands.map((operand) => this.#getHoistedValue(operand));
    let { detail } = original;
    if (original.op === 'load') {
      const access = getMemoryAccess(this.#module, original, operands[0]);
      const alignment = this.#region.getSafeLoads().getProvenAlignment(access);
      if (alignment === 0)
        return { code: 'not-hoistable', reason: 'a load that may trap if speculated', blocker: original };
      const clobberingWrite = this.#region
        .getWritesBefore(original)
        ?.find((write) => mayClobber(this.#module, write, original));
      if (clobberingWrite)
        return {
          code: 'not-hoistable',
          reason: 'a load that may be clobbered by an earlier write',
          blocker: clobberingWrite,
        };
      detail = `, align ${alignment}`;
    } else if (original.op === 'call') {
      detail = getSpeculatedCallSite(original);
    }
    const clone = original.copy(operands);
    clone.detail = detail;
    clone.name = deriveName(original, 'early');
    clone.attachments = filterAttachments(original.attachments, (kind) => SPECULATABLE_METADATA_KINDS.includes(kind));
    // The load was proven safe from its offset alone. Flags such as `inbounds` may hold only on the original path.
    if (clone.op === 'getelementptr') clone.flags = '';
    return this.appendInstruction(clone);
  }
}
