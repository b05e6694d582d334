import type { Block } from '../../../../core/ir/block.ts';
import type { BiasedCondition } from './biased-conditions.ts';
import type { Hoister } from './hoister.ts';
import type { EqualityTest } from './constraints.ts';

/** A biased condition whose `operand` is available at the merged test. */
export interface HoistedCondition extends BiasedCondition, EqualityTest {
  /** Executions of `conditional` per entry into the fast path. */
  relativeFrequency: number;
}

/** A region that is cloned into a fast path, on which all `conditions` are assumed to hold. */
export interface ChrScope {
  conditions: HoistedCondition[];
  hoister: Hoister;
  /** The blocks to clone, entry block first, each with its executions per entry into the fast path. */
  blocks: Map<Block, number>;
  /** Execution count of the merged test. */
  count: number;
}

/** Returns the probability that all `conditions` hold, assuming that distinct condition values are independent. */
export function computeJointProbability(conditions: readonly BiasedCondition[]): number {
  const biasByCondition = new Map<unknown, number>();
  for (const { conditional, bias } of conditions) {
    const [condition] = conditional.operands;
    biasByCondition.set(condition, Math.min(bias, biasByCondition.get(condition) ?? 1));
  }
  return [...biasByCondition.values()].reduce((product, bias) => product * bias, 1);
}
