import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { withDebugLocation, makeBranch, makeCompare, withName } from '../../ir/build.ts';
import { readGuard, markGuard } from '../../ir/guards.ts';
import { toFunctionName } from '../../ir/names.ts';
import type { LlvmModule } from '../../module.ts';
import { getWeights } from '../../profile/weights.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Outcome } from '../../../../core/ir/origin.ts';
import { getLabel, type Constant, type Value } from '../../../../core/ir/value.ts';
import type { PassContext } from '../../../../core/pass/pass.ts';
import type { ChainEditOptions } from '../../../common/edit-chain.ts';
import type { PipelineStage } from '../../../../core/pass/pipeline.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { getInstructionAfterBarrier } from './fold-barrier.ts';

export type LlvmChainContext = PassContext<ChainEditOptions, LlvmModule>;

export interface ChainState {
  func: Func;
  context: LlvmChainContext;
}

export type ChainStage<Name extends string = string> = PipelineStage<ChainEditOptions, ChainState, Name>;

/** The transformation recorded in a guard's metadata. It determines how the guarded member is deleted. */
export type ChainKind = 'chain.call' | 'chain.size' | 'chain.switch' | 'chain.ladder';

/** A guard chain under construction before `site`, which becomes the fallback. The guards compare `operand`. */
export interface ChainSite {
  kind: ChainKind;
  sourceKey: string;
  site: Instruction;
  operand: Value;
}

/** If `site` is already the fallback of a chain of this `kind`, reuses its source key so that new members extend it. */
export function createChainSite(
  module: LlvmModule,
  kind: ChainKind,
  site: Instruction,
  operand: Value,
  indexInBlock = 0,
): ChainSite {
  const { predecessors } = site.parent;
  const isFallback =
    getInstructionAfterBarrier(site.parent) === site &&
    predecessors.length === 1 &&
    predecessors[0].kind === 'retranslation';
  const guard = isFallback ? readGuard(module.metadata, predecessors[0].from.terminator) : null;
  const sourceKey = guard?.pass === kind ? guard.sourceKey : formatChainSourceKey(kind, site.parent, indexInBlock);
  return { kind, sourceKey, site, operand };
}

/** Returns a key such as `f:entry call`, or `f:entry call 2` if `indexInBlock` is 1. */
export function formatChainSourceKey(kind: ChainKind, block: Block, indexInBlock = 0): string {
  return `${block.func?.name}:${block.label} ${kind.slice('chain.'.length)}${indexInBlock > 0 ? ` ${indexInBlock + 1}` : ''}`;
}

/** Replaces the unconditional branch of `hit.from` with a guard for `value`. Its edge becomes the miss edge. */
export function addGuard(module: LlvmModule, chain: ChainSite, value: Constant, hit: Edge, missWeight: number): void {
  const block = hit.from;
  const [miss] = block.successors;
  miss.weight = missWeight;
  block.successors = [hit, miss];
  block.terminator.erase();
  const test = block.insert(
    withName('chain.test', withDebugLocation(chain.site, makeCompare('eq', chain.operand, value))),
  );
  const branch = block.insert(withDebugLocation(chain.site, makeBranch(test)));
  const conditions = [`${formatGuardOperand(chain.operand)} == ${formatGuardOperand(value)}`];
  markGuard(module.metadata, branch, { pass: chain.kind, sourceKey: chain.sourceKey, conditions });
}

export function formatGuardOperand(value: Value): string {
  if (value.kind !== 'constant') return `%${getLabel(value)}`;
  return value.text[0] === '@' ? `@${toFunctionName(value.text)}` : value.text;
}

export function getSiteOutcome({ origin }: Instruction, arm: Outcome['arm']): Outcome[] | null {
  return origin && [{ site: origin, arm }];
}

/** Requires block counts. Falls back to the sum of the branch weights if the function has no entry count. */
export function getExecutionCount(block: Block): number {
  return block.count >= 0 ? block.count : sumSuccessorWeights(block);
}

/** Returns whether the terminator of `block` has nonzero weights from a profile, rather than from `llvm.expect`. */
export function hasProfiledWeights(module: LlvmModule, block: Block): boolean {
  return sumSuccessorWeights(block) > 0 && !getWeights(module.metadata, block.terminator)?.expected;
}

/** Sets each hit weight to the member's `count`, and each miss weight to the later counts plus `fallbackCount`. */
export function setGuardWeights(
  tests: readonly { hit: Edge; miss: Edge; count: number }[],
  fallbackCount: number,
): void {
  let missCount = fallbackCount;
  for (const { hit, miss, count } of tests.toReversed()) {
    hit.weight = count;
    miss.weight = missCount;
    missCount += count;
    avoidZeroWeights(hit.from);
  }
}

/** LLVM multiplies weights when it folds branches into a switch, so all-zero weights would zero the other cases. */
export function avoidZeroWeights(block: Block): void {
  if (sumSuccessorWeights(block) === 0) for (const edge of block.successors) edge.weight = 1;
}
