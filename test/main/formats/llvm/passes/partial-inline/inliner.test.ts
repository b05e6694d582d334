import { describe, expect, it } from 'vitest';
import { applyPass, extractDefinition, expectSameOutput, makeWorkCalls } from '../../../../../support/modules.ts';

function buildProgramIr({ slow = '' } = {}) {
  return `@total = global i32 0
@escaped = global ptr @f
define void @work(i32 %n) {
  %old = load i32, ptr @total
  %new = add i32 %old, %n
  store i32 %new, ptr @total
  ret void
}
define i32 @f(i32 %n) !prof !0 {
entry:
  %low = and i32 %n, 3
  %quick = icmp ne i32 %low, 0
  br i1 %quick, label %done, label %slow, !prof !1
slow:
  ${slow}
  ${makeWorkCalls(40, '%n')}
  %big = icmp ugt i32 %n, 50
  br i1 %big, label %bail, label %done, !prof !2
bail:
  ${makeWorkCalls(2)}
  ret i32 -1
done:
  %result = phi i32 [ %low, %entry ], [ %n, %slow ]
  ret i32 %result
}
define i32 @main() !prof !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = call i32 @f(i32 %i)
  call void @work(i32 %value)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 80
  br i1 %more, label %loop, label %end, !prof !4
end:
  %sum = load i32, ptr @total
  %status = urem i32 %sum, 251
  ret i32 %status
}
!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 75, i32 25}
!2 = !{!"branch_weights", i32 10, i32 15}
!3 = !{!"function_entry_count", i64 1}
!4 = !{!"branch_weights", i32 79, i32 1}`;
}

describe('partial-inline', () => {
  it('inlines the early return of an address-taken function whose remainder returns and rejoins', () => {
    const { text, remarks, module } = applyPass('partial-inline', buildProgramIr());
    expect(remarks).toMatchObject([{ kind: 'applied', function: 'main', value: 0.75, weight: 60 }]);
    expect(extractDefinition(text, 'main')).toContain('@f.rest.1(');
    expect(extractDefinition(text, 'main')).not.toContain('@f(');
    expect(['f', 'f.rest.1'].map((name) => module.load(name).entryCount)).toEqual([20, 20]);
    expectSameOutput(buildProgramIr(), text);
  });

  it('inlines the early return of a recursive function into its outlined remainder', () => {
    const originalIr = buildProgramIr({
      slow: '%odd = or i32 %n, 1\n%inner = call i32 @f(i32 %odd)\ncall void @work(i32 %inner)',
    });
    const { text } = applyPass('partial-inline', originalIr);
    expect(extractDefinition(text, 'f.rest.1')).not.toContain('@f(');
    expect(extractDefinition(text, 'f.rest.1').match(/@f.rest.1/g)).toHaveLength(2);
    expectSameOutput(originalIr, text);
  });
});
