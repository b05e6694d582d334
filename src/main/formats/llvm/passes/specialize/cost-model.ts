import { makeIntConstant } from '../../ir/constants.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { getPredicate, isCall } from '../../ir/details.ts';
import { BOOL } from '../../../../core/ir/type.ts';
import { getTakenEdge } from '../../transform/simplify/branches.ts';
import { Facts } from '../../transform/simplify/facts.ts';
import { foldInstruction } from '../../transform/simplify/fold.ts';
import { ORDERINGS } from '../../transform/simplify/orderings.ts';
import { DIVISION_OPCODES } from './invariant-division.ts';

/** Instructions saved when a branch condition, divisor or callee becomes constant. */
const FOLDING_BENEFIT = { branch: 1, division: 8, callTarget: 6 };

/** Estimates the benefit of specialization by propagating `knownValues` and `facts`. It does not modify the IR. */
export class SpecializationCostModel {
  readonly knownValues = new Map<Value, Value>();
  readonly facts = new Facts();
  readonly #module: LlvmModule;

  constructor(module: LlvmModule) {
    this.#module = module;
  }

  resolveValue(value: Value): Value {
    return this.knownValues.get(value) ?? value;
  }

  /** Evaluates the non-phi instructions. Returns those saved per execution, and the taken edge if the branch folds. */
  evaluateBlock(block: Block): { benefit: number; takenEdge: Edge | null } {
    const { terminator } = block;
    let benefit = 0;
    for (
      let instruction = block.firstNonPhi;
      instruction && instruction !== terminator;
      instruction = instruction.next
    ) {
      if (instruction.role === 'executable') benefit += this.#evaluateInstruction(instruction);
    }
    const isConditional = (terminator.op === 'br' || terminator.op === 'switch') && terminator.operands.length > 0;
    const takenEdge = isConditional ? getTakenEdge(terminator, this.#evaluateCondition(terminator.operands[0])) : null;
    return { benefit: benefit + (takenEdge ? FOLDING_BENEFIT.branch : 0), takenEdge };
  }

  #evaluateCondition(operand: Value): Value {
    const value = this.resolveValue(operand);
    const impliedValue = this.facts.size > 0 ? this.facts.getConstantValue(value) : null;
    return impliedValue === null ? value : makeIntConstant(value.type, impliedValue);
  }

  #evaluateInstruction(instruction: Instruction): number {
    const hasKnownOperand = instruction.operands.some((operand) => this.knownValues.has(operand));
    const operands = hasKnownOperand
      ? instruction.operands.map((operand) => this.resolveValue(operand))
      : instruction.operands;
    const result =
      (hasKnownOperand ? foldInstruction(this.#module, instruction, operands) : null) ??
      this.#evaluateCompare(instruction, operands);
    if (result) this.knownValues.set(instruction, result);
    if (result || !hasKnownOperand) return result ? 1 : 0;
    const isNewlyConstant = (index: number): boolean =>
      operands[index].kind === 'constant' && instruction.operands[index].kind !== 'constant';
    if (DIVISION_OPCODES.has(instruction.op) && isNewlyConstant(1)) return FOLDING_BENEFIT.division;
    return isCall(instruction) && isNewlyConstant(0) ? FOLDING_BENEFIT.callTarget : 0;
  }

  #evaluateCompare(instruction: Instruction, [left, right]: readonly Value[]): Value | null {
    if (instruction.op !== 'icmp' || instruction.type !== BOOL || this.facts.size === 0) return null;
    const compareResult = this.facts.evaluateCompare(left, ORDERINGS[getPredicate(instruction)], right);
    return compareResult === null ? null : makeIntConstant(BOOL, Number(compareResult));
  }
}
