import type { Block } from '../../../../core/ir/block.ts';
import { addEdge, type Edge, type PhiInput } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { makeBranch, withDebugLocation } from '../../ir/build.ts';
import { markGuard } from '../../ir/guards.ts';
import type { LlvmModule } from '../../module.ts';
import { PASS_NAME } from './options.ts';

/** Another input may have other values, so the generic code must not look cold enough to be optimized for size. */
export const MAX_HIT_PROBABILITY = 0.95;

export interface ValueGuard {
  test: Value;
  /** Display text. */
  conditions: string[];
  sourceKey: string;
  hitProbability: number;
  /** Gives the guard its debug location. */
  anchor: Instruction;
}

/** Turns the jump along `miss` into a branch to `version` if the test holds. Keeps the counts of both edges. */
export function insertValueGuard(
  { metadata }: LlvmModule,
  miss: Edge,
  version: Block,
  { test, conditions, sourceKey, hitProbability, anchor }: ValueGuard,
  getPhiInput?: PhiInput,
): void {
  const block = miss.from;
  block.terminator.erase();
  const branch = block.insert(withDebugLocation(anchor, makeBranch(test)));
  const hit = addEdge(block, version, getPhiInput);
  block.successors.reverse();
  hit.weight = hit.count = block.count * hitProbability;
  miss.weight = miss.count = block.count - hit.count;
  markGuard(metadata, branch, { pass: PASS_NAME, sourceKey, conditions });
}
