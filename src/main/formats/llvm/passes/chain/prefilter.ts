import { parseNumberOperand } from '../../ir/metadata.ts';
import type { LlvmModule } from '../../module.ts';
import { readValueProfile } from '../../profile/value-profile.ts';
import type { FunctionInfo } from '../../../../core/ir/module.ts';
import { getCodeSizeCost } from './cost-model.ts';
import { planPeeling } from './switch-cost-model.ts';

const PROF_ATTACHMENT_PATTERN = /!prof\s+(!\d+|!\{.*?\})/g;

/** Lines allowed before the branch in a compare-only block: `add`, `icmp`, debug records and comments. */
const COMPARE_LINE_PATTERN = /^\s*(?:$|;|#dbg_|(?:tail )?call void @llvm\.dbg\.|(?:%"[^"]*"|\S+) = (?:icmp|add) )/;
const LABEL_LINE_PATTERN = /^\s*(?:"[^"]*"|[-\w$.]+):/;

/** Prefilter that scans the function's text, so that most functions are never parsed. May return false positives. */
export function hasPossibleCandidate(module: LlvmModule, { name, entryCount }: FunctionInfo): boolean {
  if (entryCount === 0) return false;
  const text = module.getAnnotatedText(name);
  const minCount = getCodeSizeCost(module.profileThresholds);
  for (const { 1: reference, index } of text.matchAll(PROF_ATTACHMENT_PATTERN)) {
    const node = module.metadata.get(reference);
    if ((readValueProfile(node)?.total ?? 0) > minCount) return true;
    if (node?.operands[0] !== '!"branch_weights"' || node.operands[1] === '!"expected"') continue;
    const weights = node.operands.slice(1).map((weight) => parseNumberOperand(weight) >>> 0);
    if (weights.every((weight) => weight <= minCount) && !(entryCount > minCount)) continue;
    if (weights.length === 2 ? isInCompareOnlyBlock(text, index) : planPeeling(weights).indexes.length > 0) return true;
  }
  return false;
}

function isInCompareOnlyBlock(text: string, offset: number): boolean {
  for (let end = text.lastIndexOf('\n', offset); end > 0;) {
    const start = text.lastIndexOf('\n', end - 1);
    const line = text.slice(start + 1, end);
    if (!COMPARE_LINE_PATTERN.test(line)) return LABEL_LINE_PATTERN.test(line);
    end = start;
  }
  return false;
}
