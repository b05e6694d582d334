import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { FALSE, getUnsignedValue, TRUE } from '../../ir/constants.ts';
import type { LlvmModule } from '../../module.ts';
import { getWeights } from '../../profile/weights.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Outcome } from '../../../../core/ir/origin.ts';
import { BOOL } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';

/** A branch, switch or select, with its most likely outcome. */
export interface BiasedCondition {
  conditional: Instruction;
  /** Index of the likely successor. For a select, 0 is the true operand and 1 the false operand. */
  likelyArmIndex: number;
  /** The edge to the likely successor, or null for a select. */
  likelyEdge: Edge | null;
  /** The value of operand 0 that selects `likelyArmIndex`. */
  expected: Value;
  /** Probability of the likely outcome, from 0 to 1. */
  bias: number;
}

/** Returns null unless `conditional` is a branch, switch or select with profiled weights (not `llvm.expect`). */
export function getBiasedCondition(module: LlvmModule, conditional: Instruction): BiasedCondition | null {
  const { op, operands } = conditional;
  if ((op !== 'br' && op !== 'switch' && op !== 'select') || operands.length === 0) return null;
  const profileWeights = getWeights(module.metadata, conditional);
  if (profileWeights?.expected) return null;
  if (op === 'select') {
    // A select of type i1 encodes a logical && or ||, so it is not treated as a conditional.
    if (conditional.type === BOOL || operands[0].type !== BOOL || profileWeights?.values.length !== 2) return null;
    return createTwoWayCondition(conditional, profileWeights.values, []);
  }
  const { successors } = conditional.parent;
  if (op === 'br') {
    const isCandidate = successors[0].to !== successors[1].to && successors.every(({ kind }) => kind === 'flow');
    return isCandidate
      ? createTwoWayCondition(conditional, [successors[0].weight, successors[1].weight], successors)
      : null;
  }
  const weightSum = sumSuccessorWeights(conditional.parent);
  if (!(weightSum > 0) || successors.length < 2) return null;
  let likelyArmIndex = 1;
  for (let i = 2; i < successors.length; i++)
    if (successors[i].weight > successors[likelyArmIndex].weight) likelyArmIndex = i;
  if (getUnsignedValue(operands[likelyArmIndex]) === null) return null;
  return {
    conditional,
    likelyArmIndex,
    likelyEdge: successors[likelyArmIndex],
    expected: operands[likelyArmIndex],
    bias: successors[likelyArmIndex].weight / weightSum,
  };
}

function createTwoWayCondition(
  conditional: Instruction,
  [trueWeight, falseWeight]: readonly number[],
  edges: readonly Edge[],
): BiasedCondition | null {
  if (!(trueWeight + falseWeight > 0)) return null;
  const likelyArmIndex = trueWeight >= falseWeight ? 0 : 1;
  const bias = Math.max(trueWeight, falseWeight) / (trueWeight + falseWeight);
  return {
    conditional,
    likelyArmIndex,
    likelyEdge: edges.at(likelyArmIndex) ?? null,
    expected: likelyArmIndex === 0 ? TRUE : FALSE,
    bias,
  };
}

/** Maps the likely outcomes of `conditions` to sites of the imported module. Null if any of them has no origin. */
export function getLikelyOutcomes(conditions: readonly BiasedCondition[]): Outcome[] | null {
  const outcomes = conditions.map(({ conditional, likelyEdge, likelyArmIndex }) =>
    likelyEdge ? likelyEdge.origin : conditional.origin && [{ site: conditional.origin, arm: likelyArmIndex }],
  );
  return outcomes.every((outcome) => outcome !== null) ? outcomes.flat() : null;
}
