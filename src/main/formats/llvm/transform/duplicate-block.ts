import { assertDefined } from '../../../core/errors.ts';
import { isExceptionPad } from '../ir/details.ts';
import { getNonDuplicableReason } from '../analysis/effects.ts';
import type { LlvmModule } from '../module.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Edge } from '../../../core/ir/edge.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Value } from '../../../core/ir/value.ts';
import { cloneBlocks } from '../../../core/transform/clone.ts';
import { getUseBlock, rewriteUses, collectUses } from '../../../core/transform/repair-ssa.ts';
import { scaleCounts } from './scale-profile.ts';

/** Returns the first instruction that prevents `duplicateBlock` from cloning `block`, or null. */
export function findNonDuplicableInstruction(module: LlvmModule, block: Block): Instruction | null {
  const { terminator } = block;
  const hasBranchTerminator = terminator.op === 'br' || terminator.op === 'switch';
  if (!hasBranchTerminator || block.addressTaken || block.successors.some(({ to }) => to === block)) return terminator;
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    if (instruction.op === 'alloca' || isExceptionPad(instruction) || getNonDuplicableReason(module, instruction)) {
      return instruction;
    }
  }
  return null;
}

/** Whether the edge may be redirected to a clone of its target. */
export function isRedirectable({ from }: Edge): boolean {
  return from.terminator.op !== 'indirectbr' && from.terminator.op !== 'callbr';
}

/**
 * Clones `block` for each of its incoming `edges`, divides the counts by edge count, and returns the clones. The clones
 * share `noalias` scopes, so a block that declares one must not be cloned for a loop's back edge.
 */
export function duplicateBlock(module: LlvmModule, block: Block, edges: readonly Edge[], tag: string): Block[] {
  const destination = assertDefined(block.func, 'function');
  const getCountFraction = (count: number): number => (block.count > 0 ? Math.min(1, count / block.count) : 0);
  const phis = block.getPhis();
  const clones = edges.map((edge) => {
    const { blocks, values } = cloneBlocks([block], { destination, before: edge.from.next, tag });
    const copy = assertDefined(blocks.get(block), 'cloned block');
    const inputs = phis.map((phi) => phi.operands[edge.predecessorIndex]);
    edge.redirect(copy, () => assertDefined(inputs.shift(), 'phi input'));
    scaleCounts(module.metadata, [copy], getCountFraction(edge.count));
    return { copy, values };
  });
  scaleCounts(module.metadata, [block], 1 - getCountFraction(edges.reduce((sum, { count }) => sum + count, 0)));

  for (const value of block.getInstructions()) {
    const externalUses = collectUses(value).filter((use) => getUseBlock(use) !== block);
    if (externalUses.length === 0) continue;
    const definitions = new Map<Block, Value>([[block, value]]);
    for (const { copy, values } of clones) definitions.set(copy, assertDefined(values.get(value), 'cloned value'));
    rewriteUses(externalUses, value, definitions);
  }
  return clones.map(({ copy }) => copy);
}
