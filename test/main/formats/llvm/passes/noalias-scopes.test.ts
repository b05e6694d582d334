import { describe, expect, it } from 'vitest';
import { interpretIr, runOpt } from '../../../../support/llvm.ts';
import { applyPass } from '../../../../support/modules.ts';

/** `%p` and `%q` do not alias within one loop iteration, as after inlining a function with `restrict` parameters. */
const SCOPE_DECLARATION = 'call void @llvm.experimental.noalias.scope.decl(metadata !10)';
const SCOPED_ACCESSES = `%value = load i32, ptr %p, !alias.scope !10
  store i32 7, ptr %q, !noalias !10`;

/** `%written` and `%read` point to the same global, so the second iteration loads what the first stored. */
const buildProgram = (body: string) => `
@shared = global i32 1
@spare = global i32 0
@sink = global i32 0
define i32 @f(ptr %written, ptr %read, i32 %x) noinline !prof !0 {
entry:
  %before = load i32, ptr %read
  ${body}
end:
  %sum = add i32 %before, %value
  ret i32 %sum
}
@pointer = global ptr @shared
@program = global i32 1
define i32 @main() {
  %written = load volatile ptr, ptr @pointer
  %read = load volatile ptr, ptr @pointer
  %x = load volatile i32, ptr @program
  %result = call i32 @f(ptr %written, ptr %read, i32 %x)
  ret i32 %result
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 999, i32 1}
!2 = !{!"branch_weights", i32 1, i32 1}
!3 = !{!"branch_weights", i32 1000, i32 3000, i32 5000, i32 2000}
!10 = !{!11}
!11 = distinct !{!11, !12}
!12 = distinct !{!12}`;

const getExitStatusAtO2 = (ir: string) => interpretIr(runOpt(ir, ['-O2'])).status;

describe('a noalias scope declared in a loop', () => {
  it('keeps its declaration on the fast path of chr, so that unrolling clones the scope', () => {
    const inputIr = buildProgram(`br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %p = phi ptr [ @spare, %entry ], [ %read, %latch ]
  %q = phi ptr [ %written, %entry ], [ @sink, %latch ]
  %low = icmp ult i32 %i, 8
  br i1 %low, label %second, label %out, !prof !1
second:
  ${SCOPE_DECLARATION}
  %usual = icmp ne i32 %i, 5
  br i1 %usual, label %latch, label %out, !prof !1
out:
  ret i32 0
latch:
  ${SCOPED_ACCESSES}
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %end, !prof !2`);
    const { text, codes } = applyPass('chr', inputIr);
    expect(codes).toContain('merged');
    expect([inputIr, text].map(getExitStatusAtO2)).toEqual([8, 8]);
  });

  it('does not span two iterations after dispatch threading', () => {
    const inputIr = buildProgram(`br label %fetch
fetch:
  %code = phi i32 [ %x, %entry ], [ %rest, %one ], [ %rest, %two ], [ %rest, %three ]
  %p = phi ptr [ @spare, %entry ], [ %read, %one ], [ @spare, %two ], [ @spare, %three ]
  %q = phi ptr [ %written, %entry ], [ @sink, %one ], [ @sink, %two ], [ @sink, %three ]
  ${SCOPE_DECLARATION}
  ${SCOPED_ACCESSES}
  %op = and i32 %code, 3
  %rest = lshr i32 %code, 2
  switch i32 %op, label %end [ i32 1, label %one  i32 2, label %two  i32 3, label %three ], !prof !3
one:
  br label %fetch
two:
  br label %fetch
three:
  br label %fetch`);
    expect([inputIr, applyPass('specialize', inputIr).text].map(getExitStatusAtO2)).toEqual([8, 8]);
  });
});
