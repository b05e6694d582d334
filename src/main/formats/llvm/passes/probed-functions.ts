import type { Func } from '../../../core/ir/function.ts';
import type { FunctionInfo } from '../../../core/ir/module.ts';
import type { Options, PassContext } from '../../../core/pass/pass.ts';
import { isFuncletPad } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { PROBE_ATTACHMENT } from '../profile/probes.ts';
import { getFunctionAttributes } from '../transform/function-attributes.ts';
import { canRestructureCfg } from './hot-functions.ts';

/* Selects the functions for the passes that use probe results. */

/** A prefilter. In a step that is restricted to one function, it explains why that function is skipped. */
export function hasProbeResults(
  { name, entryCount }: FunctionInfo,
  context: PassContext<Options, LlvmModule>,
): boolean {
  if (entryCount > 0 && context.module.getAnnotatedText(name).includes(PROBE_ATTACHMENT)) return true;
  if (context.onlyFunction !== null) {
    const reason = 'The function has no probe results. Record them with `record --probes` or `build`.';
    context.emitRemark(name, { kind: 'missed', code: 'not-probed', reason, weight: entryCount });
  }
  return false;
}

/** Emits a missed remark if not. A sanitizer must see the program's own accesses, and `strictfp` its own operations. */
export function canTransformProbedFunction(func: Func, context: PassContext<Options, LlvmModule>): boolean {
  if (!canRestructureCfg(func, context)) return false;
  const attributes = [...getFunctionAttributes(context.module, func).keys()];
  const attribute = attributes.find((name) => name === 'strictfp' || name.startsWith('sanitize_'));
  if (!attribute && !func.blocks.some(({ firstNonPhi }) => firstNonPhi && isFuncletPad(firstNonPhi))) return true;
  context.emitRemark(func.name, {
    kind: 'missed',
    code: attribute ? 'hands-off' : 'funclets',
    reason: attribute ? `The function is marked ${attribute}.` : 'The function uses funclets.',
    weight: func.entryCount,
  });
  return false;
}
