import { markImplicitlyUsed } from '../../ir/implicit-uses.ts';
import { formatValueName } from '../../ir/text.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { PreservedValue } from '../../../../core/ir/dialect.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { RemarkCode } from '../../../../core/pass/remark-codes.ts';

/** Receives each edit before it is applied, and each value that is flagged `ImplicitlyUsed`. */
export interface EditListener {
  reportEdit(anchor: Block | Instruction, code: RemarkCode, reason: string): void;
  reportKeptValues(values: PreservedValue[]): void;
}

export function preserveValue(value: Instruction, explanation: string, listener: EditListener): void {
  listener.reportKeptValues(markImplicitlyUsed({ value, code: 'kept-operand', explanation }));
}

/** Flags the operands of `removed` that a resume point captures: the interpreter may read them after a bailout. */
export function preserveOperands(removed: Instruction, listener: EditListener): void {
  for (const operand of removed.operands) {
    if (operand.kind !== 'instruction' || operand.useCount === operand.executableUseCount) continue;
    preserveValue(
      operand,
      `the removed ${formatValueName(removed)} reads it, and may execute in the interpreter`,
      listener,
    );
  }
}
