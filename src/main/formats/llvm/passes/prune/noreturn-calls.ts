import { getCallAttributes } from '../../analysis/effects.ts';
import type { LlvmModule } from '../../module.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { splitEdge } from '../../../../core/transform/blocks.ts';
import { removeUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import type { PassContext } from '../../../../core/pass/pass.ts';
import { pruneCodeAfterBailouts } from '../../../common/prune-after-bailouts.ts';
import { getFunctionText } from '../../ir/declarations.ts';

/** Matches a callee, attribute group or `noreturn` on a line that is not followed by `unreachable`. */
const NORETURN_CANDIDATE_PATTERN = /(?:@(?:[-\w$.]+|"[^"\n]*")(?=\()|#\d+|\bnoreturn\b)(?![^\n]*\n\s*unreachable)/g;

/** A textual prefilter, which avoids parsing most functions. */
export function canHaveCodeAfterNoreturn(module: LlvmModule, name: string): boolean {
  const text = getFunctionText(module, name);
  for (const token of new Set(text.slice(text.indexOf('\n')).match(NORETURN_CANDIDATE_PATTERN))) {
    if (token === '@llvm.experimental.guard') return true;
    const attributes = token[0] === '@' ? (module.symbols.getSignature(token)?.header.attributes ?? '') : token;
    if (module.attributes.expandGroups(attributes).has('noreturn')) return true;
  }
  return false;
}

/** Removes the code after `noreturn` calls. Returns whether `func` changed. */
export function removeCodeAfterNoreturn(
  module: LlvmModule,
  func: Func,
  context: Pick<PassContext, 'emitRemark'>,
): boolean {
  let changed = pruneCodeAfterBailouts(func, context);
  for (const { terminator, successors } of func.blocks) {
    if (terminator.op !== 'invoke' || successors[0].to.firstNonPhi?.op === 'unreachable') continue;
    if (!getCallAttributes(module, terminator).has('noreturn')) continue;
    const reason = `\`${func.dialect.formatInstruction(terminator)}\` is noreturn, so its normal destination is now unreachable.`;
    context.emitRemark(func.name, { kind: 'applied', code: 'cut-after-bail', reason, weight: NaN, anchor: terminator });
    const unreachableBlock = splitEdge(successors[0], 'no.return');
    unreachableBlock.successors[0].remove();
    unreachableBlock.terminator.erase();
    unreachableBlock.insert(func.dialect.makeUnreachable());
    changed = true;
  }
  if (changed) removeUnreachableBlocks(func);
  return changed;
}
