import type { Instruction } from '../ir/instruction.ts';
import type { RemarkCode } from './remark-codes.ts';

/** The result of a failed legality check. A check that passes returns null. */
export interface LegalityFailure {
  code: RemarkCode;
  /** The text for the missed remark. Each check documents whether it is a sentence or a phrase. */
  reason: string;
  /** The instruction that prevents the transformation. */
  blocker?: Instruction;
}

/** Returns the failure with `code` and `reason`, or null if `reason` is null. */
export function toLegalityFailure(code: RemarkCode, reason: string | null): LegalityFailure | null {
  return reason === null ? null : { code, reason };
}
