import { describe, expect, it } from 'vitest';
import { optimizeIr } from '../../../../../support/modules.ts';
import { runSpecialize } from './support.ts';

/** Wraps `loop` in a function with two arrays that end at an unmapped page. They differ in one byte, at index 0 to 39. */
const buildProgram = (loop: string, attributes = '') => `
target triple = "x86_64-pc-linux-gnu"
declare dso_local ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare dso_local i32 @munmap(ptr, i64)
define ptr @lastBytes(i64 %size) noinline {
  %page = call ptr @mmap(ptr null, i64 8192, i32 3, i32 34, i32 -1, i64 0)
  %end = getelementptr i8, ptr %page, i64 4096
  call i32 @munmap(ptr %end, i64 4096)
  %back = sub i64 0, %size
  %start = getelementptr i8, ptr %end, i64 %back
  ret ptr %start
}
define i32 @f(i32 %x) ${attributes} !prof !0 {
entry:
  %wide = zext i32 %x to i64
  %position = urem i64 %wide, 40
  %spare = urem i64 %wide, 11
  %size = add i64 %position, 1
  %larger = add i64 %size, %spare
  %a = call ptr @lastBytes(i64 %size)
  %b = call ptr @lastBytes(i64 %larger)
  %odd = getelementptr i8, ptr %a, i64 %position
  store i8 -128, ptr %odd
  %some = urem i32 %x, 47
  %limit = sub i32 %some, 3
  %stop = getelementptr i8, ptr %a, i32 %some
  br label %loop
${loop}
}`;

const INDEX_LOOP = `
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %within = icmp slt i32 %i, %limit
  %short = icmp ult i32 %i, 30
  %more = select i1 %within, i1 %short, i1 false
  br i1 %more, label %compare, label %end, !prof !2
compare:
  %index = sext i32 %i to i64
  %p = getelementptr i8, ptr %a, i64 %index
  %q = getelementptr i8, ptr %b, i64 %index
  %left = load i8, ptr %p
  %right = load i8, ptr %q
  %negative = xor i32 %i, -1
  %same = icmp eq i8 %left, %right
  br i1 %same, label %latch, label %end, !prof !2
latch:
  %next = add nsw i32 %i, 1
  br label %loop
end:
  %result = phi i32 [ %i, %loop ], [ %negative, %compare ]
  ret i32 %result`;

const POINTER_LOOP = `
loop:
  %p = phi ptr [ %a, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ %b, %entry ], [ %q.next, %loop ]
  %count = phi i32 [ 100, %entry ], [ %counted, %loop ]
  %left = load i8, ptr %p
  %right = load i8, ptr %q
  %p.next = getelementptr i8, ptr %p, i64 1
  %q.next = getelementptr i8, ptr %q, i64 1
  %counted = add i32 %count, 1
  %differs = icmp ne i8 %left, %right
  %atStop = icmp eq ptr %stop, %p.next
  %done = or i1 %differs, %atStop
  br i1 %done, label %end, label %loop, !prof !3
end:
  ret i32 %counted`;

const HIGH_TRIP_COUNT_WEIGHTS = '\n!3 = !{!"branch_weights", i32 1, i32 20}';

const settings = { 'specialize.scans': true };

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('a byte-compare loop', () => {
  it.each([
    ['an index', INDEX_LOOP],
    ['pointers', POINTER_LOOP],
  ])('that uses %s is widened and does not read across a page boundary', (_, loop) => {
    const { applied, text } = runSpecialize(buildProgram(loop) + HIGH_TRIP_COUNT_WEIGHTS, settings);
    expect(applied).toEqual(['wide-scan']);
    expect(optimizeIr(text, { passes: ['specialize'], settings }).text).toBe(text);
  });

  it.each([
    ['has a stride of 2', buildProgram(INDEX_LOOP.replace('nsw i32 %i, 1', 'nsw i32 %i, 2'))],
    ['may wrap its index', buildProgram(INDEX_LOOP.replace('add nsw', 'add'))],
    ['contains a store', buildProgram(INDEX_LOOP.replace('latch:', 'latch:\n  store i8 0, ptr %q'))],
    ['compares with a constant', buildProgram(INDEX_LOOP.replace('icmp eq i8 %left, %right', 'icmp eq i8 %left, 0'))],
    ['has a low trip count', buildProgram(INDEX_LOOP.replaceAll('!2', '!1'))],
    ['is sanitized', buildProgram(INDEX_LOOP, 'sanitize_address')],
  ])('is unchanged if it %s', (_, code) => {
    expect(runSpecialize(code, settings).applied).toEqual([]);
  });
});
