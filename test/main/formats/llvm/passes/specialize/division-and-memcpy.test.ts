import { describe, expect, it } from 'vitest';
import { applyPass, extractDefinition } from '../../../../../support/modules.ts';
import { runSpecialize, appendMain } from './support.ts';

describe('a division by a loop-invariant divisor', () => {
  const BOUNDARY_VALUES = [
    0,
    1,
    2,
    3,
    7,
    641,
    65535,
    65536,
    2 ** 31 - 1,
    2 ** 31,
    2 ** 31 + 1,
    -7,
    -3,
    -2,
    -1,
    123456789,
  ];
  const buildProgram = (op: string) => `
@edges = constant [16 x i32] [${BOUNDARY_VALUES.map((value) => `i32 ${value | 0}`).join(', ')}]
define i32 @edge(i32 %n) {
  %index = and i32 %n, 15
  %address = getelementptr i32, ptr @edges, i32 %index
  %value = load i32, ptr %address
  ret i32 %value
}
define i32 @f(i32 %x) !prof !0 {
entry:
  %divisor = call i32 @edge(i32 %x)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %latch ]
  %dividend = call i32 @edge(i32 %i)
  %zero = icmp eq i32 %divisor, 0
  %minusOne = icmp eq i32 %divisor, -1
  %least = icmp eq i32 %dividend, -2147483648
  %overflows = and i1 %minusOne, %least
  %unsafe = or i1 %zero, %overflows
  br i1 %unsafe, label %latch, label %divide, !prof !1
divide:
  %result = ${op} i32 %dividend, %divisor
  br label %latch
latch:
  %part = phi i32 [ 0, %loop ], [ %result, %divide ]
  %scaled = mul i32 %hash, 33
  %mixed = add i32 %scaled, %part
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 16
  br i1 %more, label %loop, label %end, !prof !2
end:
  ret i32 %mixed
}`;

  it.each(['udiv', 'urem', 'sdiv', 'srem'])('becomes a multiplication that matches %s on boundary values', (op) => {
    const { text, applied } = runSpecialize(buildProgram(op));
    expect(applied).toEqual(['reciprocal']);
    expect(extractDefinition(text, 'f')).not.toContain(`${op} i32`);
  });
});

describe('a memcpy of a small struct', () => {
  const buildProgram = () => `
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i32 @f(i32 %x) !prof !0 {
  %from = alloca [4 x i32], align 8
  %to = alloca [4 x i32], align 8
  %lanes = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %x, i32 2
  store <4 x i32> %lanes, ptr %from, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 16, i1 false), !tbaa.struct !3
  %copy = load <4 x i32>, ptr %to, align 8
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %copy)
  ret i32 %sum
}
!3 = !{i64 0, i64 1, !4, i64 8, i64 8, !4}
!4 = !{!5, !5, i64 0}
!5 = !{!"char", !6, i64 0}
!6 = !{!"root"}`;

  it('is split by field, including padding', () => {
    const sizes = extractDefinition(runSpecialize(buildProgram(), { 'specialize.copies': true }).text, 'f').match(
      /(?<=store )i\d+/g,
    );
    expect(sizes).toEqual(['i8', 'i56', 'i64']);
  });

  it('provides the field layout for an overlapping memmove of the same size', () => {
    const memmoveIr = `%middle = getelementptr i8, ptr %from, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %middle, ptr %from, i64 16, i1 false)
  call void @llvm.memcpy`;
    const code = buildProgram()
      .replace('%from = alloca [4', '%from = alloca [5')
      .replace('call void @llvm.memcpy', memmoveIr)
      .replace('i64 0, i64 1, !4', 'i64 0, i64 4, !4');
    const { applied } = runSpecialize(`${code}\ndeclare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)`, {
      'specialize.copies': true,
    });
    expect(applied).toEqual(['split-copy', 'split-copy']);
  });

  it.each([
    ['x86_64-pc-linux-gnu', 8, 'load atomic i32'],
    ['x86_64-pc-linux-gnu', 1, 'load volatile i32'],
    // On this target, an atomic load would need a libcall.
    ['riscv32-unknown-elf', 8, 'load i32'],
  ])('on %s, aligned to %i, starts with %s', (triple, alignment, load) => {
    const code = buildProgram()
      .replace('i64 0, i64 1, !4', 'i64 0, i64 4, !4')
      .replace('align 8 %from', `align ${alignment} %from`);
    const { text } = applyPass('memcpy-splitting', appendMain(`target triple = "${triple}"${code}`));
    expect(/load (\w+ )?i32/.exec(extractDefinition(text, 'f'))?.[0]).toBe(load);
  });
});
