import { describe, expect, it } from 'vitest';
import { runLlvm } from '../../../../../support/llvm.ts';
import { optimizeIr } from '../../../../../support/modules.ts';
import { runSpecialize, appendMain } from './support.ts';

describe('a floating-point remainder', () => {
  const BOUNDARY_VALUES = [
    0,
    -0,
    1,
    -1,
    0.5,
    7,
    -21,
    1009,
    2.5,
    2 ** 32,
    2 ** 53 - 1,
    1 - 2 ** 53,
    2 ** 53,
    2 ** 63,
    Infinity,
    NaN,
  ];
  const toHexLiteral = (value: number) => `0x${new BigUint64Array(Float64Array.of(value).buffer)[0].toString(16)}`;
  const buildProgram = (operation: string) => `
@edges = constant [16 x double] [${BOUNDARY_VALUES.map((value) => `double ${toHexLiteral(value)}`).join(', ')}]
declare double @fmod(double, double)
define i32 @f(i32 %x) !prof !0 {
  %i = and i32 %x, 15
  %high = lshr i32 %x, 4
  %j = and i32 %high, 15
  %left = getelementptr double, ptr @edges, i32 %i
  %right = getelementptr double, ptr @edges, i32 %j
  %a = load double, ptr %left
  %b = load double, ptr %right
  %rest = ${operation}
  %isNumber = fcmp ord double %rest, 0.0
  %number = select i1 %isNumber, double %rest, double 0.125
  %halves = bitcast double %number to <2 x i32>
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %halves)
  ret i32 %sum
}`;

  it.each(['frem double %a, %b', 'call double @fmod(double %a, double %b)'])('matches %s bit for bit', (operation) => {
    expect(runSpecialize(buildProgram(operation)).applied).toEqual(['shortcut']);
  });

  it('is unchanged if the call is nobuiltin', () => {
    expect(runSpecialize(buildProgram('call double @fmod(double %a, double %b) nobuiltin')).applied).toEqual([]);
  });

  it('is unchanged if fmod is an alias of a function defined in the module', () => {
    const aliasDefinition = `@fmod = alias double (double, double), ptr @first
define double @first(double %a, double %b) noinline {
  ret double %a
}`;
    const code = buildProgram('call double @fmod(double %a, double %b)').replace(
      /declare double @fmod.*/,
      aliasDefinition,
    );
    expect(runSpecialize(code).applied).toEqual([]);
  });

  it('is unchanged in a funclet, where a call requires an operand bundle', () => {
    const { applied } = runSpecialize(`
target triple = "x86_64-pc-windows-msvc"
declare void @mayThrow()
declare i32 @__CxxFrameHandler3(...)
define void @f(ptr %destination, double %a, double %b) personality ptr @__CxxFrameHandler3 !prof !0 {
  invoke void @mayThrow() to label %done unwind label %cleanup, !prof !1
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  %rest = frem double %a, %b
  store double %rest, ptr %destination
  cleanupret from %pad unwind to caller
}`);
    expect(applied).toEqual([]);
  });
});

describe('a string comparison', () => {
  const buildProgram = (call: string, weights = '!1') => `
@text = constant [9 x i8] c"aab\\FFaab\\00\\00"
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @strcmp(ptr, ptr)
define i32 @f(i32 %x) !prof !0 {
entry:
  %i = and i32 %x, 7
  %j = urem i32 %x, 7
  %length = urem i32 %x, 3
  %size = zext i32 %length to i64
  %a = getelementptr i8, ptr @text, i32 %i
  %b = getelementptr i8, ptr @text, i32 %j
  %order = call i32 ${call}
  %same = icmp eq i32 %order, 0
  br i1 %same, label %equal, label %unequal, !prof ${weights}
equal:
  ret i32 5
unequal:
  %sign = lshr i32 %order, 31
  ret i32 %sign
}`;

  it.each(['@memcmp(ptr %a, ptr %b, i64 %size)', '@strncmp(ptr %a, ptr %b, i64 %size)', '@strcmp(ptr %a, ptr %b)'])(
    'has a fast path that matches %s',
    (call) => expect(runSpecialize(buildProgram(call)).applied).toEqual(['shortcut']),
  );

  it('is unchanged if the strings are nearly always equal', () => {
    const runWithWeights = (weights: string) =>
      runSpecialize(buildProgram('@strcmp(ptr %a, ptr %b)', weights), { 'specialize.price': 100 });
    expect([runWithWeights('!1').applied, runWithWeights('!2').missed]).toEqual([['shortcut'], ['no-gain']]);
  });
});

describe('a hot call into a shared library', () => {
  const request = { passes: ['specialize'], settings: { 'specialize.binding': true } };
  const buildProgram = (triple: string, level = 'PIE') =>
    appendMain(`
target triple = "${triple}"
@buffer = global [2048 x i8] zeroinitializer
declare i32 @library(i32) unnamed_addr #0
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
attributes #0 = { nounwind }
define i32 @f(i32 %x) !prof !0 {
  %size = zext i32 %x to i64
  call void @llvm.memset.p0.i64(ptr @buffer, i8 1, i64 %size, i1 false)
  %result = call i32 @library(i32 %x)
  ret i32 %result
}
!llvm.module.flags = !{!3}
!3 = !{i32 7, !"${level} Level", i32 2}`);

  it('bypasses the PLT, unlike a cold call', () => {
    const { text } = optimizeIr(buildProgram('x86_64-pc-linux-gnu'), request);
    const calls = runLlvm('llc', ['-relocation-model=pic'], { input: text }).match(
      /\*?\w+@(PLT|GOTPCREL)(?=\(%rip\)$|$)/gm,
    );
    expect(calls).toEqual(expect.arrayContaining(['*memset@GOTPCREL', '*library@GOTPCREL', 'printf@PLT']));
  });

  it.each([
    ['on a target other than x86-64 Linux', buildProgram('arm64-apple-macosx')],
    ['in a shared library, which may be loaded before the callee', buildProgram('x86_64-pc-linux-gnu', 'PIC')],
  ])('is unchanged %s', (_, code) => {
    expect(optimizeIr(code, request).module.getChanges()).toEqual([]);
  });
});
