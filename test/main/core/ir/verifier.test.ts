import { expect, it } from 'vitest';
import { addEdge } from '../../../../src/main/core/ir/edge.ts';
import type { Func } from '../../../../src/main/core/ir/function.ts';
import { verifyFunction } from '../../../../src/main/core/ir/verifier.ts';
import { openIr } from '../../../support/modules.ts';

const loadFunction = () =>
  openIr(`define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %join
side:
  %y = add i32 %x, %x
  br label %join
join:
  %z = phi i32 [ %x, %entry ], [ %y, %side ]
  ret i32 %z
}`).load('f');

const getAddInstruction = (func: Func) => func.blocks[1].first!;

it.each<[string, (func: Func) => unknown]>([
  ['does not dominate', (func) => func.blocks[2].terminator.setOperand(0, getAddInstruction(func))],
  ['is not in the function', (func) => getAddInstruction(func).erase()],
  ['one input for each predecessor', (func) => func.blocks[2].first!.removeOperand(0)],
  ['lists are inconsistent', (func) => func.blocks[1].predecessors.pop()],
  ['outside the function', (func) => getAddInstruction(func).copy()],
  ['wrong successor count', (func) => addEdge(func.blocks[2], func.blocks[1])],
  ['no terminator', (func) => func.blocks[1].terminator.erase()],
])('reports: %s', (expectedError, injectError) => {
  const func = loadFunction();
  expect(verifyFunction(func)).toEqual([]);
  injectError(func);
  expect(verifyFunction(func).join()).toContain(expectedError);
});

it('keeps use lists consistent with operands', () => {
  const func = loadFunction();
  const x = func.parameters[1];
  expect(x.users.map(({ op }) => op)).toEqual(['add', 'add', 'phi']);
  getAddInstruction(func).replaceUses(x);
  getAddInstruction(func).erase();
  expect(x.users.map(({ op }) => op)).toEqual(['phi', 'phi']);
});
