import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Instruction } from '../../../../src/main/core/ir/instruction.ts';
import { BOOL } from '../../../../src/main/core/ir/type.ts';
import { Argument } from '../../../../src/main/core/ir/value.ts';

it('finds the operands of a wide phi after any sequence of edits', async () => {
  const edit = fc.tuple(fc.nat(19), fc.nat(200), fc.nat(19));
  await fc.assert(
    fc.property(fc.array(edit, { minLength: 50, maxLength: 50 }), (edits) => {
      const values = Array.from({ length: 20 }, () => new Argument(BOOL));
      const operands = Array.from({ length: 257 }, (_, index) => values[index % 20]);
      const phi = new Instruction('phi', BOOL, operands);
      for (const [kind, index, valueIndex] of edits) {
        if (kind === 0) phi.removeOperand(index);
        else if (kind < 4) phi.addOperand(values[valueIndex]);
        else if (kind < 7) values[index % 20].replaceUses(values[valueIndex]);
        else phi.setOperand(index, values[valueIndex]);
        expect(values.map((value) => phi.findOperandIndexes(value)).join(';')).toBe(
          values.map((value) => operands.flatMap((operand, i) => (operand === value ? i : []))).join(';'),
        );
      }
    }),
    { numRuns: 10 },
  );
});
