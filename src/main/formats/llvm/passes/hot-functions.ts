import { formatPlural } from '../../../../shared/plural.ts';
import { getCalleeSymbol, getFunctionHeader, isCall } from '../ir/details.ts';
import { getCallAttributes } from '../analysis/effects.ts';
import type { LlvmModule } from '../module.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { FunctionInfo } from '../../../core/ir/module.ts';
import type { Options, PassContext } from '../../../core/pass/pass.ts';
import type { LegalityFailure } from '../../../core/pass/legality.ts';

/* Selects the LLVM functions that the code-duplicating passes may transform. */

const OPTIMIZATION_DISABLED_ATTRIBUTES = ['optnone', 'naked', 'minsize', 'presplitcoroutine'];

/** Prefilter that scans the function's text, so that cold functions are never parsed. */
export function isPossiblyHot(info: FunctionInfo, context: PassContext<Options, LlvmModule>): boolean {
  if (context.onlyFunction !== null) return true;
  if (!(info.entryCount > 0)) return false;
  const maxBlockCount = context.module.getBlockCountUpperBound(info);
  const threshold = Math.ceil(context.module.profileThresholds.hot);
  if (maxBlockCount >= threshold) return true;
  const reason = `The hottest block executed ${formatPlural(maxBlockCount, 'time')}, below the hot count threshold of ${threshold}.`;
  context.emitRemark(info.name, {
    kind: 'missed',
    code: 'not-hot',
    reason,
    value: maxBlockCount,
    threshold,
    weight: maxBlockCount,
  });
  return false;
}

/** Returns whether a pass may change the CFG of `func`. If not, emits a missed remark. */
export function canRestructureCfg(func: Func, context: PassContext<Options, LlvmModule>): boolean {
  const legalityFailure = findRestructureFailure(context.module, func);
  if (legalityFailure)
    context.emitRemark(func.name, {
      kind: 'missed',
      weight: func.entryCount,
      anchor: legalityFailure.blocker,
      ...legalityFailure,
    });
  return !legalityFailure;
}

function findRestructureFailure(module: LlvmModule, func: Func): LegalityFailure | null {
  if (Number.isNaN(func.entryCount)) return { code: 'no-profile', reason: 'The function has no profile data.' };
  if (func.entryCount === 0) return { code: 'never-ran', reason: 'The function has an entry count of 0.' };
  const attributes = module.attributes.expandGroups(getFunctionHeader(func).attributes);
  const attribute = OPTIMIZATION_DISABLED_ATTRIBUTES.find((name) => attributes.has(name));
  if (attribute) return { code: 'hands-off', reason: `The function is marked ${attribute}.` };
  for (const block of func.blocks) {
    for (let blocker = block.first; blocker; blocker = blocker.next) {
      if (!isCall(blocker)) continue;
      // Even if it is not cloned, such a call would gain a control dependence or move out of the entry block.
      const callSiteAttributes = getCallAttributes(module, blocker);
      const isEntryBlockOnly = /^@llvm\.(localescape|gcroot)/.test(getCalleeSymbol(blocker) ?? '');
      if (!isEntryBlockOnly && !callSiteAttributes.has('convergent') && !callSiteAttributes.has('noduplicate'))
        continue;
      const restriction = callSiteAttributes.has('convergent')
        ? 'convergent'
        : isEntryBlockOnly
          ? 'entry-block-only'
          : 'noduplicate';
      const callee = getCalleeSymbol(blocker) ?? 'a function pointer';
      const reason = `The call to ${callee} is ${restriction}, so its control dependence cannot change.`;
      return { code: callSiteAttributes.has('convergent') ? 'convergent' : 'not-copyable', reason, blocker };
    }
  }
  return null;
}
