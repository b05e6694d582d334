import { expect } from 'vitest';
import type { StepRequest } from '../../../../../../src/shared/pass-description.ts';
import { verifyIr } from '../../../../../support/llvm.ts';
import { expectSameOutput, optimizeIr } from '../../../../../support/modules.ts';

/** Appends a `main` that prints a hash of `@f(0)` to `@f(999)`, and profile metadata (`!0` is the entry count). */
export const appendMain = (code: string) => `${code}
@format = constant [4 x i8] c"%u\\0A\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %value = call i32 @f(i32 %i)
  %scaled = mul i32 %hash, 31
  %mixed = add i32 %scaled, %value
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %end
end:
  call i32 (ptr, ...) @printf(ptr @format, i32 %mixed)
  ret i32 0
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 1, i32 1}
!2 = !{!"branch_weights", i32 99, i32 1}`;

/** Runs `specialize` on `code`, with redundant edits and tail duplication. If the module changed, asserts that it verifies and prints the same output. */
export function runSpecialize(code: string, settings: StepRequest['settings'] = {}) {
  const inputIr = appendMain(code);
  const result = optimizeIr(inputIr, {
    passes: ['specialize'],
    settings: { 'specialize.redundant': true, 'specialize.dispatch': true, ...settings },
  });
  const getRemarkCodes = (kind: string) =>
    result.remarks.filter((remark) => remark.kind === kind).map((remark) => remark.code);
  if (getRemarkCodes('applied').length === 0) expect(result.module.getChanges()).toEqual([]);
  else {
    verifyIr(result.text);
    expectSameOutput(inputIr, result.text);
  }
  return { ...result, applied: getRemarkCodes('applied'), missed: getRemarkCodes('missed') };
}
