import { expect, it } from 'vitest';
import { interpretIr } from '../../../../../support/llvm.ts';
import { optimizeIr } from '../../../../../support/modules.ts';

const PREDICATES = ['eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'];
const CONSTANTS = [0, 1, 2, 4, 7, 8, 15, 16, 64, 100, 127, -128, -64, -2, -1];

/** Generates a function with three biased selects on two i8 arguments. Each select sets one bit of the result. */
function generateBiasedFunction(index: number) {
  let state = index * 7919 + 1;
  const pickRandom = <T>(choices: T[]) => choices[(state = (state * 48271) % 2147483647) % choices.length];
  const selects = [0, 1, 2].map(
    (i) => `%v${i} = ${pickRandom(['and', 'add', 'or'])} i8 ${pickRandom(['%x', '%x', '%y'])}, ${pickRandom(CONSTANTS)}
  %f${i} = ${pickRandom([`freeze i8 %v${i}`, `add i8 %x, ${pickRandom(CONSTANTS)}`, `and i8 %x, ${pickRandom(CONSTANTS)}`])}
  %c${i} = icmp ${pickRandom(PREDICATES)} i8 %f${i}, ${pickRandom(CONSTANTS)}
  %o${i} = or i32 %r${i}, ${1 << i}
  %r${i + 1} = select i1 %c${i}, i32 %o${i}, i32 %r${i}, !prof ${pickRandom(['!1', '!2'])}`,
  );
  return `define i32 @f${index}(i8 %x, i8 %y) !prof !0 {\n  %r0 = add i32 0, 0\n  ${selects.join('\n  ')}\n  ret i32 %r3\n}`;
}

it('folds bit tests and ranges into a merged test with no false positives', () => {
  const indices = [...Array(300).keys()];
  const ir = `${indices.map(generateBiasedFunction).join('\n')}
@format = constant [4 x i8] c"%u\\0A\\00"
declare i32 @printf(ptr, ...)
define void @digest(ptr %f) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %x = trunc i32 %i to i8
  %high = lshr i32 %i, 8
  %y = trunc i32 %high to i8
  %result = call i32 %f(i8 %x, i8 %y)
  %scaled = mul i32 %sum, 31
  %mixed = add i32 %scaled, %result
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 65536
  br i1 %done, label %end, label %loop
end:
  call i32 (ptr, ...) @printf(ptr @format, i32 %mixed)
  ret void
}
define i32 @main() {
${indices.map((i) => `  call void @digest(ptr @f${i})`).join('\n')}
  ret i32 0
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 999, i32 1}
!2 = !{!"branch_weights", i32 1, i32 999}`;
  const { text, remarks } = optimizeIr(ir, { passes: ['chr'] });
  expect(remarks.filter(({ kind }) => kind === 'applied')).toHaveLength(indices.length);
  expect(interpretIr(text)).toEqual(interpretIr(ir));
});
