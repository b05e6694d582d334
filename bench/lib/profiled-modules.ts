import { createHash } from 'node:crypto';

const WORK = '  call void @work(i32 %n)\n'.repeat(4);
const ENTRY_COUNT = 1e6;

const createRange = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** Generates ten blocks with a candidate for every pass. The cold block rejoins, or exits to a phi shared by all. */
const generateFragment = (i: number): string => `step${i}:
  %v${i} = call i32 @check(i32 %n)
  %bad${i} = icmp eq i32 %v${i}, ${i}
  br i1 %bad${i}, label %cold${i}, label %first${i}, !prof !1
cold${i}:
${WORK.repeat(3)}  %fatal${i} = icmp eq i32 %n, ${i}
  br i1 %fatal${i}, label %end, label %first${i}
first${i}:
  %flags${i} = call i32 %handler(i32 %v${i}), !prof !4
  %low${i} = and i32 %flags${i}, 1
  %isLow${i} = icmp ne i32 %low${i}, 0
  br i1 %isLow${i}, label %rare${i}, label %second${i}, !prof !5
rare${i}:
  call void @work(i32 %low${i})
  br label %second${i}
second${i}:
  %high${i} = and i32 %flags${i}, 8
  %isHigh${i} = icmp ne i32 %high${i}, 0
  br i1 %isHigh${i}, label %seldom${i}, label %before${i}, !prof !5
seldom${i}:
  call void @work(i32 %high${i})
  br label %before${i}
before${i}:
  br label %loop${i}
loop${i}:
  %left${i} = phi i32 [ %flags${i}, %before${i} ], [ %less${i}, %loop${i} ]
  %less${i} = udiv i32 %left${i}, %n
  %more${i} = icmp ugt i32 %less${i}, 0
  br i1 %more${i}, label %loop${i}, label %choose${i}, !prof !6
choose${i}:
  %same${i} = add i32 %left${i}, 0
  switch i32 %same${i}, label %step${i + 1} [ i32 1, label %end i32 7, label %seven${i} ], !prof !7
seven${i}:
  call void @work(i32 7)
  br label %step${i + 1}
`;

const generateHotFunction = (
  index: number,
  fragmentCount: number,
): string => `define i32 @f${index}(i32 %n, ptr %handler) !prof !0 {
  br label %step0
${createRange(fragmentCount).map(generateFragment).join('')}step${fragmentCount}:
  br label %end
end:
  %result = phi i32 ${createRange(fragmentCount)
    .map((i) => `[ %v${i}, %cold${i} ], [ 1, %choose${i} ], `)
    .join('')}[ 0, %step${fragmentCount} ]
  ret i32 %result
}
`;

/** Generates `functionCount` hot functions, each with `fragmentCount` fragments of ten blocks. */
export function generateProfiledModule(functionCount: number, fragmentCount: number): string {
  const target = createHash('md5').update('handle').digest().readBigInt64LE();
  const bodies = createRange(functionCount).map((index) => generateHotFunction(index, fragmentCount));
  return `declare void @work(i32)
define i32 @handle(i32 %n) !prof !2 {
  %flags = lshr i32 %n, 3
  ret i32 %flags
}
define i32 @check(i32 %n) !prof !2 {
  %slow = icmp eq i32 %n, 0
  br i1 %slow, label %rest, label %done, !prof !1
rest:
${WORK.repeat(10)}  br label %done
done:
  ret i32 %n
}
${bodies.join('')}!0 = !{!"function_entry_count", i64 ${ENTRY_COUNT}}
!1 = !{!"branch_weights", i32 0, i32 ${ENTRY_COUNT}}
!2 = !{!"function_entry_count", i64 ${functionCount * fragmentCount * ENTRY_COUNT}}
!4 = !{!"VP", i32 0, i64 ${ENTRY_COUNT}, i64 ${target}, i64 ${ENTRY_COUNT}}
!5 = !{!"branch_weights", i32 1, i32 999}
!6 = !{!"branch_weights", i32 30, i32 1}
!7 = !{!"branch_weights", i32 2, i32 0, i32 98}
!llvm.module.flags = !{!3}
!3 = !{i32 1, !"ProfileSummary", !{!{!"DetailedSummary", !{!{i32 990000, i64 1000, i32 1}, !{i32 999999, i64 1, i32 1}}}}}
`;
}
