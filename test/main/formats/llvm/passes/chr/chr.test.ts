import { describe, expect, it } from 'vitest';
import { interpretIr, verifyIr } from '../../../../../support/llvm.ts';
import { loadCountedFunction, optimizeIr } from '../../../../../support/modules.ts';

const PROFILE = `
!0 = !{!"function_entry_count", i64 10000}
!1 = !{!"branch_weights", i32 99, i32 1}
!2 = !{!"branch_weights", i32 1, i32 1}`;

/** Builds a function with two biased branches. `between` defines `%b` for the second. */
const buildTwoBranchIr = (parameters: string, between: string) => `
define i32 @f(i32 %x, ${parameters}) !prof !0 {
entry:
  %bit = and i32 %x, 1
  %a = icmp ne i32 %bit, 0
  br i1 %a, label %second, label %fail, !prof !1
second:
  ${between}
  br i1 %b, label %done, label %other, !prof !1
done:
  ret i32 0
fail:
  ret i32 1
other:
  ret i32 2
}${PROFILE}`;

function runChr(ir: string) {
  const result = optimizeIr(ir, { passes: ['chr'] });
  verifyIr(result.text);
  return result;
}

const SECOND_BIT = '%bit2 = and i32 %x, 4\n%b = icmp ne i32 %bit2, 0';

describe('a merged test', () => {
  it('has the joint probability, and all unlikely counts remain on the slow path', () => {
    const { module } = runChr(buildTwoBranchIr('i32 %y', SECOND_BIT));
    const func = loadCountedFunction(module, 'f');
    expect(func.entry.successors.map(({ count }) => Math.round(count))).toEqual([9801, 199]);
    const getBlockCount = (label: string) => Math.round(func.blocks.find((block) => block.label === label)!.count);
    expect([getBlockCount('fail'), getBlockCount('other')]).toEqual([100, 99]);
  });

  it('forms a chain with the slow path', () => {
    const { module } = runChr(buildTwoBranchIr('i32 %y', SECOND_BIT));
    const [fastPath, slowPath] = module.getTranslations(loadCountedFunction(module, 'f'));
    expect(fastPath).toMatchObject({ guards: ['%a == true', '%b == true'], next: slowPath.localId });
  });

  it('freezes a poison condition that the original code does not evaluate', () => {
    const ir = `${buildTwoBranchIr('i32 %y', '%sum = add nsw i32 %y, 1\n%b = icmp sgt i32 %sum, %y')}
define i32 @main() {\n%r = call i32 @f(i32 0, i32 2147483647)\nret i32 %r\n}`;
    const { text, remarks } = runChr(ir);
    expect(remarks[0].kind).toBe('applied');
    expect(text).toMatch(/freeze i1 %b.early/);
    expect(interpretIr(text).status).toBe(1);
  });
});

it('does not treat a hexadecimal case value as zero', () => {
  const ir = buildTwoBranchIr('i1 %b', '').replace(
    /br i1 %a.*/,
    'switch i32 %x, label %fail [i32 u0x10, label %second], !prof !3',
  );
  const main = 'define i32 @main() {\n%r = call i32 @f(i32 0, i1 true)\nret i32 %r\n}';
  expect(interpretIr(runChr(`${ir}\n!3 = !{!"branch_weights", i32 1, i32 99}\n${main}`).text).status).toBe(1);
});

describe('a loop-invariant condition', () => {
  const ir = `define i32 @f(i1 %flag) !prof !0 {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %flag, label %latch, label %rare, !prof !1
rare:
  br label %latch
latch:
  %step = phi i32 [ 1, %head ], [ 7, %rare ]
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, 100
  br i1 %again, label %head, label %end, !prof !1
end:
  ret i32 %next
}
define i32 @main() {\n%a = call i32 @f(i1 true)\n%b = call i32 @f(i1 false)\n%r = add i32 %a, %b\nret i32 %r\n}${PROFILE}`;

  it('is hoisted out of the loop', () => {
    const { text, remarks } = runChr(ir);
    expect(remarks[0].code).toBe('hoisted-from-loop');
    expect(interpretIr(text).status).toBe(205);
  });

  it('remains on the slow path, so the fast path can be deleted', () => {
    const simplifiedIr = optimizeIr(ir, { passes: ['chr', 'simplify'] }).text;
    const { text, remarks } = optimizeIr(simplifiedIr, {
      passes: ['chain'],
      function: 'f',
      settings: { 'chain.delete': '1' },
    });
    expect(remarks).toMatchObject([{ code: 'deleted' }]);
    expect(interpretIr(text).status).toBe(205);
  });
});
