import { getListingDetail } from '../ir/links.ts';
import type { RebuildChainsResult } from '../ir/rebuild-chains.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { OptionDescription } from '../../../../shared/pass-description.ts';
import type { PassContext } from '../../../core/pass/pass.ts';

/* Options and remarks shared by the passes over HHVM regions. */

type DiagnosticEmitter = Pick<PassContext, 'emitRemark' | 'emitWarning'>;

export const MIN_BLOCK_PERCENT: OptionDescription<number> = {
  default: 0.23,
  help: "A block is cold if its count is below this percentage of the region's entry count",
  min: 0,
  max: 100,
  remarkCodes: ['cold-block'],
};

export const TRANS_CFG_UNSUPPORTED_MESSAGE = 'A TransCFG has no chains. Run select-regions first.';

/** Returns whether `func` is a TransCFG. If it is, emits a warning and a missed remark. */
export function rejectTransCfg(func: Func, context: DiagnosticEmitter): boolean {
  if (getListingDetail(func).kind !== 'cfg') return false;
  context.emitWarning(`${func.name} is unchanged. ${TRANS_CFG_UNSUPPORTED_MESSAGE}`);
  context.emitRemark(func.name, {
    kind: 'missed',
    code: 'not-a-region',
    reason: TRANS_CFG_UNSUPPORTED_MESSAGE,
    weight: func.entryCount,
  });
  return true;
}

/** Emits a remark for each block that an edit made unreachable. Returns `changed`. */
export function reportUnreachableBlocks(
  func: Func,
  { changed, unreachableBlocks }: RebuildChainsResult,
  context: DiagnosticEmitter,
): boolean {
  for (const block of unreachableBlocks) {
    const reason = `Removed block ${block.label}, which is unreachable.`;
    context.emitRemark(func.name, {
      kind: 'applied',
      code: 'block-removed',
      reason,
      weight: block.count,
      anchor: block,
    });
  }
  return changed;
}
