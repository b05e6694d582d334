import type { Block } from '../../core/ir/block.ts';
import type { PreservedValue, PruningPlan } from '../../core/ir/dialect.ts';
import type { Func } from '../../core/ir/function.ts';
import { applyPruning, findCodeAfterBailouts } from '../../core/transform/prune-unreachable.ts';
import type { PassContext } from '../../core/pass/pass.ts';
import type { RemarkCode } from '../../core/pass/remark-codes.ts';

type RemarkEmitter = Pick<PassContext, 'emitRemark'>;

/** Truncates each block after its first bailout and removes unreachable blocks. Returns whether `func` changed. */
export function pruneCodeAfterBailouts(func: Func, context: RemarkEmitter): boolean {
  const pruning = findCodeAfterBailouts(func);
  if (!pruning) return false;
  emitPruningRemarks(func, pruning, context);
  emitPreservedValueRemarks(func, applyPruning(func, pruning), context);
  return true;
}

export function emitPreservedValueRemarks(
  func: Func,
  preservedValues: readonly PreservedValue[],
  context: RemarkEmitter,
): void {
  for (const { value, code, reason } of preservedValues) {
    context.emitRemark(func.name, { kind: 'applied', code, reason, weight: NaN, anchor: value });
  }
}

function emitPruningRemarks(
  func: Func,
  { removedBlocks, truncationPoints }: PruningPlan,
  context: RemarkEmitter,
): void {
  const emitRemark = (anchor: Block, code: RemarkCode, reason: string): void =>
    context.emitRemark(func.name, { kind: 'applied', code, reason, weight: anchor.count, anchor });
  for (const block of func.blocks) {
    const bailout = truncationPoints.get(block);
    if (bailout) {
      emitRemark(
        block,
        'cut-after-bail',
        `Truncated the block after \`${func.dialect.formatInstruction(bailout)}\`, which never returns.`,
      );
    } else if (removedBlocks.has(block)) {
      emitRemark(block, 'block-removed', 'Removed the block: it is unreachable, or reachable only after a bailout.');
    }
  }
}
