import { updateLoopDepths } from '../../ir/loops.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { applyPruning, findUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import type { FunctionPass, PassContext } from '../../../../core/pass/pass.ts';
import { emitPreservedValueRemarks } from '../../../common/prune-after-bailouts.ts';
import { bypassEmptyBlocks, foldTests, mergeBlocks } from './blocks.ts';
import { removeDeadCode, removeTrivialPhis } from './values.ts';
import type { EditListener } from './edit-listener.ts';

export const simplifyPass: FunctionPass = {
  scope: 'function',
  name: 'simplify',
  summary: 'Remove dead code, trivial phis, constant branches and redundant blocks',
  options: {},
  run: simplifyIon,
};

function simplifyIon(func: Func, context: PassContext): boolean {
  let editCount = 0;
  const listener: EditListener = {
    reportEdit(anchor, code, reason) {
      editCount++;
      context.emitRemark(func.name, { kind: 'applied', code, reason, weight: NaN, anchor });
    },
    reportKeptValues: (values) => emitPreservedValueRemarks(func, values, context),
  };
  // Remove blocks through `applyPruning`, which flags the values that the interpreter may read after a bailout.
  const pruneUnreachableBlocks = (shouldReport: boolean): void => {
    const pruning = findUnreachableBlocks(func);
    if (!pruning) return;
    if (shouldReport)
      for (const block of pruning.removedBlocks)
        listener.reportEdit(block, 'block-removed', 'Removed an unreachable block.');
    listener.reportKeptValues(applyPruning(func, pruning));
  };
  const originalBlockCount = func.blocks.length;
  for (let previousEditCount = -1; previousEditCount !== editCount;) {
    previousEditCount = editCount;
    foldTests(func, listener);
    pruneUnreachableBlocks(true);
    removeTrivialPhis(func, listener);
    removeDeadCode(func, listener);
    mergeBlocks(func, listener);
    bypassEmptyBlocks(func, listener);
    pruneUnreachableBlocks(false);
  }
  if (func.blocks.length !== originalBlockCount) updateLoopDepths(func);
  return editCount > 0;
}
