import { getCalleeSymbol, isCall } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { toFunctionName } from '../ir/names.ts';
import { CALL_TARGETS, getValueProfile } from '../profile/value-profile.ts';
import type { CallTarget } from '../../../core/ir/dialect.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getProfileNames } from '../passes/chain/call-promotion.ts';

export function getLlvmCallTargets(module: LlvmModule, call: Instruction): CallTarget[] {
  if (!isCall(call)) return [];
  const symbol = getCalleeSymbol(call);
  if (symbol?.startsWith('@llvm.')) return [];
  if (symbol) return [{ callee: toFunctionName(symbol), count: call.parent.count, indirect: false }];
  const profile = getValueProfile(module.metadata, call);
  return (profile?.kind === CALL_TARGETS ? profile.values : []).flatMap(({ value, count }) => {
    const target = count > 0 && getProfileNames(module).findSymbolByHash(value);
    return target ? [{ callee: toFunctionName(target), count, indirect: true }] : [];
  });
}
