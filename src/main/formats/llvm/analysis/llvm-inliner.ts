import type { Func } from '../../../core/ir/function.ts';
import { getCalleeSymbol, getFunctionHeader } from '../ir/details.ts';
import { toSymbol } from '../ir/names.ts';
import type { LlvmModule } from '../module.ts';
import { estimateCodeSize } from '../transform/code-size.ts';
import { getFunctionAttributes } from '../transform/function-attributes.ts';

/** LLVM's threshold for hot call sites is 3000, at 5 for each instruction. */
const MAX_HOT_CALLEE_SIZE = 600;
/** LLVM adds 15000 to the threshold for the last call of a local function. */
const MAX_LOCAL_CALLEE_SIZE = 3600;

/** Predicts whether LLVM's inliner inlines all of `callee` at a hot call site. */
export function isInlinedByLlvm(module: LlvmModule, callee: Func): boolean {
  if (getFunctionAttributes(module, callee).has('noinline') || isSelfRecursive(callee)) return false;
  const isLocal = /\b(internal|private)\b/.test(getFunctionHeader(callee).linkage);
  return estimateCodeSize(callee.blocks) <= (isLocal ? MAX_LOCAL_CALLEE_SIZE : MAX_HOT_CALLEE_SIZE);
}

export function isSelfRecursive({ name, blocks }: Func): boolean {
  const symbol = toSymbol(name);
  return blocks.some((block) => block.getInstructions().some((instruction) => getCalleeSymbol(instruction) === symbol));
}
