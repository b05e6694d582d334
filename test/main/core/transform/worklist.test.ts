import { expect, test } from 'vitest';
import { makeBinary } from '../../../../src/main/formats/llvm/ir/build.ts';
import { Worklist } from '../../../../src/main/core/transform/worklist.ts';
import { openIr } from '../../../support/modules.ts';

function createFixture() {
  const func = openIr(`define i8 @f(i8 %x) {
    %a = add i8 %x, 1
    %b = add i8 %a, 2
    %c = add i8 %b, %b
    ret i8 %c
  }`).load('f');
  const [a, b, c] = func.entry.getInstructions();
  const worklist = new Worklist();
  const drainWorklist = () => {
    const names = [];
    for (let next = worklist.next(); next; next = worklist.next()) names.push(next.name);
    return names.join(' ');
  };
  return { a, b, c, worklist, drain: drainWorklist };
}

test('visits a group in order, and each instruction once', () => {
  const { a, b, c, worklist, drain: drainWorklist } = createFixture();
  worklist.addGroup([a, b, c]);
  worklist.add(b);
  expect(drainWorklist()).toBe('a b c');
});

test('skips removed and erased instructions, and visits a re-added one once', () => {
  const { a, b, c, worklist, drain: drainWorklist } = createFixture();
  worklist.addGroup([a, b, c]);
  worklist.remove(a);
  worklist.remove(b);
  worklist.add(b);
  c.erase();
  expect(drainWorklist()).toBe('b');
});

test('replacing queues the users and the operands', () => {
  const { a, b, c, worklist, drain: drainWorklist } = createFixture();
  worklist.replace(b, a);
  expect(c.operands).toEqual([a, a]);
  expect(drainWorklist()).toBe('a c');
});

test('inserting queues the new instruction', () => {
  const { a, b, worklist, drain: drainWorklist } = createFixture();
  worklist.insert(makeBinary('mul', a, a), b).name = 'new';
  expect(b.previous?.name).toBe('new');
  expect(drainWorklist()).toBe('new');
});
