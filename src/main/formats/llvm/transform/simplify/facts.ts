import { FALSE, getUnsignedValue } from '../../ir/constants.ts';
import { getPredicate } from '../../ir/details.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BOOL } from '../../../../core/ir/type.ts';
import { isSameValue, type Value } from '../../../../core/ir/value.ts';
import * as intBounds from './bounds.ts';
import { ANY, EQUAL, swapOrderings, ORDERINGS, UNEQUAL, evaluatePredicate, type Orderings } from './orderings.ts';
import { isConstantText, matchNegation } from './patterns.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

/** Comparing `left` with `right` yields one of `orderings`. */
interface Fact {
  /** The value that the fact is indexed by, or an instruction computed from that value and a constant. */
  left: Value;
  orderings: Orderings;
  right: Value;
  previous: Fact | undefined;
}

const MAX_FACTS = 24;
/** Bounds the linear search for the case value of an edge. */
const MAX_CASES = 1024;
const MAX_DEPTH = 4;
const MAX_BITS = 128;
const CASTS = new Set<Opcode>(['zext', 'sext', 'trunc']);
const BOUNDED_OPS = new Set<Opcode>(['and', 'or', 'xor', 'add', 'shl', 'lshr', 'ashr', 'udiv', 'urem']);

/** Facts implied by the branches that dominate a program point. They rely on a branch on poison being undefined. */
export class Facts {
  readonly #latestFacts = new Map<Value, Fact | undefined>();
  readonly #undoStack: Value[] = [];

  get size(): number {
    return this.#undoStack.length;
  }

  /** Discards all but the oldest `size` facts. */
  truncate(size: number): void {
    for (const value of this.#undoStack.splice(size))
      this.#latestFacts.set(value, this.#latestFacts.get(value)?.previous);
  }

  assumeEdge(edge: Edge): void {
    // A fallback must remain correct for every input, since the preceding chain members can be deleted.
    if (edge.kind === 'retranslation') return;
    const { successors, terminator } = edge.from;
    const { op, operands } = terminator;
    if (op === 'br' && operands.length > 0)
      return this.#assumeCondition(operands[0], edge === successors[0], MAX_DEPTH);
    if (op !== 'switch' || successors.length > MAX_CASES) return;
    if (edge !== successors[0]) this.#addRelation(operands[0], EQUAL, operands[successors.indexOf(edge)]);
    else for (const value of operands.slice(1, MAX_FACTS)) this.#addRelation(operands[0], UNEQUAL, value);
  }

  assumeTrue(condition: Value): void {
    this.#assumeCondition(condition, true, MAX_DEPTH);
  }

  /** Returns the constant that `value` must equal at this point, or null. */
  getConstantValue(value: Value): bigint | null {
    const bounds = this.#getBounds(value, MAX_DEPTH);
    return bounds && bounds.min === bounds.max ? BigInt.asUintN(bounds.bitWidth, bounds.min) : null;
  }

  /** Returns whether comparing `a` with `b` yields one of the `expected` orderings, or null if unknown. */
  evaluateCompare(a: Value, expected: Orderings, b: Value, depth = MAX_DEPTH): boolean | null {
    let possible = ANY;
    for (
      let fact = this.#latestFacts.get(a), factCount = 0;
      fact && factCount < MAX_FACTS;
      fact = fact.previous, factCount++
    ) {
      if (fact.left === a && isSameValue(fact.right, b)) possible &= fact.orderings;
    }
    if (a.type.kind !== 'int' || a.type.size > MAX_BITS) return evaluatePredicate(expected, possible);
    const leftBounds = this.#getBounds(a, depth);
    if (leftBounds || (expected !== EQUAL && expected !== UNEQUAL)) {
      const fullRange = intBounds.getFullRange(a.type.size);
      possible &= intBounds.getPossibleOrderings(leftBounds ?? fullRange, this.#getBounds(b, depth) ?? fullRange);
    }
    return evaluatePredicate(expected, possible);
  }

  #assumeCondition(condition: Value, truthValue: boolean, depth: number): void {
    this.#addRelation(condition, truthValue ? UNEQUAL : EQUAL, FALSE);
    if (condition.kind !== 'instruction' || depth === 0) return;
    const { op, operands } = condition;
    if (op === 'icmp') {
      const orderings = ORDERINGS[getPredicate(condition)] ^ (truthValue ? 0 : ANY);
      this.#addRelation(operands[0], orderings, operands[1]);
      this.#addRelation(operands[1], swapOrderings(orderings), operands[0]);
    } else if (op === 'freeze') {
      // The operand of `freeze` may be poison, so do not derive facts about its own operands.
      this.#addFact(operands[0], operands[0], truthValue ? UNEQUAL : EQUAL, FALSE);
    } else if (matchNegation(condition)) {
      this.#assumeCondition(operands[0], !truthValue, depth - 1);
    } else {
      for (const operand of getImpliedOperands(condition, truthValue))
        this.#assumeCondition(operand, truthValue, depth - 1);
    }
  }

  #addRelation(left: Value, orderings: Orderings, right: Value): void {
    this.#addFact(left, left, orderings, right);
    if (left.kind !== 'instruction' || right.kind !== 'constant') return;
    const { op, operands } = left;
    const isInvertible = CASTS.has(op) || ((op === 'and' || op === 'add') && operands[1].kind === 'constant');
    if (isInvertible) this.#addFact(operands[0], left, orderings, right);
  }

  #addFact(value: Value, left: Value, orderings: Orderings, right: Value): void {
    // A value with a single use is never queried again.
    if (value.kind === 'constant' || value.executableUseCount < 2) return;
    this.#latestFacts.set(value, { left, orderings, right, previous: this.#latestFacts.get(value) });
    this.#undoStack.push(value);
  }

  /** Returns null if nothing is known about `value`. */
  #getBounds(value: Value, depth: number): intBounds.Bounds | null {
    if (value.type.kind !== 'int' || value.type.size > MAX_BITS) return null;
    if (value.kind === 'constant') return getConstantBounds(value);
    let bounds = value.kind === 'instruction' && depth > 0 ? this.#computeInstructionBounds(value, depth - 1) : null;
    for (
      let fact = this.#latestFacts.get(value), factCount = 0;
      fact && factCount < MAX_FACTS;
      fact = fact.previous, factCount++
    ) {
      bounds = applyFact(fact, value, bounds);
    }
    return bounds;
  }

  #computeInstructionBounds(instruction: Instruction, depth: number): intBounds.Bounds | null {
    const { op, operands, type } = instruction;
    if (op === 'icmp') {
      const truthValue = this.evaluateCompare(operands[0], ORDERINGS[getPredicate(instruction)], operands[1], depth);
      return truthValue === null ? null : intBounds.makeConstantBounds(1, BigInt(truthValue));
    }
    // Use only constant inputs: facts about other phi inputs may refer to a different loop iteration.
    if (op === 'phi') return operands.length <= MAX_FACTS ? unionValueBounds(operands, getConstantBounds) : null;
    if (op === 'select') {
      const condition = this.#getBounds(operands[0], depth);
      const arms = condition && condition.min === condition.max ? [operands[condition.min ? 1 : 2]] : operands.slice(1);
      return unionValueBounds(arms, (arm) => this.#getBounds(arm, depth));
    }
    if (!CASTS.has(op) && !BOUNDED_OPS.has(op)) return null;
    if (operands[0].type.size > MAX_BITS) return null;
    const leftBounds = this.#getBounds(operands[0], depth);
    if (!leftBounds && (op === 'trunc' || op === 'xor' || (op === 'add' && instruction.flags === ''))) return null;
    const fullRange = intBounds.getFullRange(operands[0].type.size);
    if (CASTS.has(op)) return intBounds.computeCastBounds(op, leftBounds ?? fullRange, type.size);
    return intBounds.computeBinaryBounds(
      op,
      instruction.flags,
      leftBounds ?? fullRange,
      this.#getBounds(operands[1], depth) ?? fullRange,
    );
  }
}

/** Returns the operands that must equal `truthValue` if the instruction does: those of a true AND or a false OR. */
function getImpliedOperands({ op, operands }: Instruction, truthValue: boolean): readonly Value[] {
  if (op === (truthValue ? 'and' : 'or')) return operands;
  const isLogical =
    op === 'select' && operands[0].type === BOOL && isConstantText(operands[truthValue ? 2 : 1], String(!truthValue));
  return isLogical ? [operands[0], operands[truthValue ? 1 : 2]] : [];
}

function getConstantBounds(value: Value): intBounds.Bounds | null {
  const constant = getUnsignedValue(value);
  return constant === null ? null : intBounds.makeConstantBounds(value.type.size, constant);
}

function unionValueBounds(
  values: readonly Value[],
  getBounds: (value: Value) => intBounds.Bounds | null,
): intBounds.Bounds | null {
  let result: intBounds.Bounds | null = null;
  for (const value of values) {
    const bounds = getBounds(value);
    if (!bounds) return null;
    result = result ? intBounds.unionBounds(result, bounds) : bounds;
  }
  return result;
}

function applyFact(
  { left, orderings, right }: Fact,
  value: Value,
  currentBounds: intBounds.Bounds | null,
): intBounds.Bounds | null {
  const rightBounds = right.type.size <= MAX_BITS ? getConstantBounds(right) : null;
  if (!rightBounds) return currentBounds;
  const bounds = currentBounds ?? intBounds.getFullRange(value.type.size);
  if (left === value || left.kind !== 'instruction')
    return intBounds.refineByComparison(bounds, orderings, rightBounds);
  const { op, operands } = left;
  const constant = CASTS.has(op) ? 0n : getUnsignedValue(operands[1]);
  if (constant === null) return currentBounds;
  const result = CASTS.has(op)
    ? intBounds.computeCastBounds(op, bounds, rightBounds.bitWidth)
    : intBounds.computeBinaryBounds(op, '', bounds, intBounds.makeConstantBounds(rightBounds.bitWidth, constant));
  return intBounds.inferOperandBounds(
    op,
    intBounds.refineByComparison(result, orderings, rightBounds),
    bounds,
    constant,
  );
}
