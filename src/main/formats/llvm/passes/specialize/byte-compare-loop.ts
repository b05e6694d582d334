import { decomposeAddress } from '../../analysis/address.ts';
import { getUnsignedValue } from '../../ir/constants.ts';
import { getPredicate, getSourceElementType } from '../../ir/details.ts';
import { isSpeculatable } from '../../analysis/effects.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BOOL, getIntType, POINTER } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { ANY, BELOW, EQUAL, LESS, swapOrderings, ORDERINGS, UNEQUAL } from '../../transform/simplify/orderings.ts';

const MAX_BLOCKS = 4;
const BYTE = getIntType(8);

/** The loop continues while `icmp predicate counter, limit` is true. `counter` increases by 1 per iteration. */
export interface LoopBound {
  counter: Value;
  predicate: 'ne' | 'ult' | 'slt';
  limit: Value;
}

const PREDICATES_BY_ORDERING = new Map<number, LoopBound['predicate']>([
  [UNEQUAL, 'ne'],
  [BELOW, 'ult'],
  [LESS, 'slt'],
]);

/** A loop without side effects that iterates over two arrays while their bytes are equal and all `bounds` hold. */
export class ByteCompareLoop {
  readonly blocks: Block[] = [];
  readonly bounds: LoopBound[] = [];
  /** The edges inside the loop, in execution order. The last is the back edge. */
  readonly path: Edge[] = [];
  /** Each byte comparison, with the addresses of its two loads. */
  readonly comparisons: { compare: Instruction; addresses: Value[] }[] = [];
  readonly #module: LlvmModule;

  /** Returns null unless `header` is the header of a byte-compare loop with a single entry edge. */
  static matchHeader(module: LlvmModule, header: Block): ByteCompareLoop | null {
    if (header.predecessors.length !== 2 || header.first?.op !== 'phi') return null;
    const loops = header.predecessors.map((backEdge) => new ByteCompareLoop(module, backEdge));
    return loops.find((loop) => loop.#matchLoopBody()) ?? null;
  }

  private constructor(module: LlvmModule, backEdge: Edge) {
    this.#module = module;
    for (let edge = backEdge; this.path.length < MAX_BLOCKS; edge = edge.from.predecessors[0]) {
      this.path.unshift(edge);
      this.blocks.unshift(edge.from);
      if (edge.from.predecessors.length !== 1) break;
    }
  }

  get entry(): Edge {
    const backEdge = this.path[this.path.length - 1];
    return backEdge.to.predecessors[1 - backEdge.predecessorIndex];
  }

  isDefinedInLoop(value: Value): value is Instruction {
    return value.kind === 'instruction' && this.blocks.includes(value.parent);
  }

  #matchLoopBody(): boolean {
    const backEdge = this.path[this.path.length - 1];
    const [header] = this.blocks;
    if (header !== backEdge.to || this.blocks.includes(this.entry.from) || this.entry.from.terminator.op !== 'br')
      return false;
    if (!header.getPhis().every((phi) => this.#isUnitIncrement(phi, phi.operands[backEdge.predecessorIndex])))
      return false;
    const isSideEffectFree = (instruction: Instruction): boolean =>
      instruction.role === 'debug' ||
      instruction.op === 'br' ||
      (instruction.op === 'phi' && instruction.parent === header) ||
      (instruction.op === 'load' && instruction.flags === '') ||
      isSpeculatable(this.#module, instruction);
    if (!this.blocks.every((block) => block.getInstructions().every(isSideEffectFree))) return false;
    const analyzeEdge = (edge: Edge): boolean =>
      edge.from.successors.length === 1 ||
      this.#analyzeCondition(edge.from.terminator.operands[0], edge === edge.from.successors[0], MAX_BLOCKS);
    return this.path.every(analyzeEdge) && this.comparisons.length === 1;
  }

  #isUnitIncrement(phi: Instruction, next: Value): boolean {
    if (!this.isDefinedInLoop(next) || next.operands[0] !== phi) return false;
    if (phi.type === POINTER) return decomposeAddress(this.#module, next).offset === 1;
    return next.op === 'add' && [32, 64].includes(phi.type.size) && getUnsignedValue(next.operands[1]) === 1n;
  }

  /** Records the bounds and byte comparisons implied by `condition == expectedResult`. False for any other form. */
  #analyzeCondition(condition: Value, expectedResult: boolean, depth: number): boolean {
    if (!this.isDefinedInLoop(condition) || condition.type !== BOOL || depth === 0) return false;
    const conjuncts = getConjuncts(condition, expectedResult);
    if (conjuncts) return conjuncts.every((conjunct) => this.#analyzeCondition(conjunct, expectedResult, depth - 1));
    if (condition.op !== 'icmp') return false;
    const predicateOrderings = ORDERINGS[getPredicate(condition)];
    const orderings = expectedResult ? predicateOrderings : ANY & ~predicateOrderings;
    const [left, right] = condition.operands;
    if (orderings !== EQUAL)
      return this.#tryAddBound(left, orderings, right) || this.#tryAddBound(right, swapOrderings(orderings), left);
    const loads = [left, right]
      .filter((byte) => this.isDefinedInLoop(byte))
      .filter(({ op, type }) => op === 'load' && type === BYTE);
    const addresses = loads.map(({ operands }) => operands[0]).filter((address) => address.type === POINTER);
    this.comparisons.push({ compare: condition, addresses });
    return addresses.length === 2 && addresses.every((address) => this.#hasUnitStride(address));
  }

  #tryAddBound(counter: Value, orderings: number, limit: Value): boolean {
    const predicate = PREDICATES_BY_ORDERING.get(orderings);
    if (!predicate || this.isDefinedInLoop(limit) || !this.#hasUnitStride(counter)) return false;
    return this.bounds.push({ counter, predicate, limit }) > 0;
  }

  #hasUnitStride(value: Value, depth = MAX_BLOCKS): boolean {
    if (!this.isDefinedInLoop(value) || depth === 0) return false;
    if (value.op === 'phi') return true;
    const [first, second] = value.operands;
    if (value.op === 'sext' || value.op === 'zext')
      return value.type.size <= 64 && this.#hasNoWrapIncrement(first, value.op);
    const isByteStep =
      value.op === 'getelementptr' && getSourceElementType(value) === BYTE && second?.type === getIntType(64);
    if ((!isByteStep && value.op !== 'add') || value.operands.length !== 2) return false;
    return this.isDefinedInLoop(first)
      ? !this.isDefinedInLoop(second) && this.#hasUnitStride(first, depth - 1)
      : this.#hasUnitStride(second, depth - 1);
  }

  #hasNoWrapIncrement(counter: Value, extension: string): boolean {
    if (!this.isDefinedInLoop(counter) || counter.op !== 'phi') return false;
    const next = counter.operands[1 - this.entry.predecessorIndex];
    return this.isDefinedInLoop(next) && next.hasFlag(extension === 'sext' ? 'nsw' : 'nuw');
  }
}

/** Returns the operands of a logical AND or OR that must all equal `expectedResult` for the result to, or null. */
function getConjuncts({ op, operands }: Instruction, expectedResult: boolean): readonly Value[] | null {
  if (op === (expectedResult ? 'and' : 'or')) return operands;
  const isLogical =
    op === 'select' && getUnsignedValue(operands[expectedResult ? 2 : 1]) === (expectedResult ? 0n : 1n);
  return isLogical ? [operands[0], operands[expectedResult ? 1 : 2]] : null;
}
