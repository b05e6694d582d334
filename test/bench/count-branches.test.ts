import { expect, test } from 'vitest';
import { countBranches } from '../../bench/lib/count-branches.ts';

const TEN_ITERATION_LOOP = `
declare i32 @llvm.smax.i32(i32, i32)

define i32 @"odd name"(ptr %unused) {
  ret i32 0
}

define i32 @forward(ptr %target) {
  %result = musttail call i32 %target(ptr @forward)
  ret i32 %result
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %"a b" = call i32 @"odd name"(ptr null)
  %larger = call i32 @llvm.smax.i32(i32 %i, i32 3)
  call void asm sideeffect "", ""()
  switch i32 %i, label %latch [ i32 2, label %rare
                                i32 5, label %rare ]
rare:
  %first = icmp eq i32 %i, 2
  %weighted = select i1 %first, i32 1, i32 2, !prof !0
  %plain = select i1 %first, i32 1, i32 2
  call i32 @forward(ptr @"odd name")
  br i1 true, label %latch, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 7
}

!0 = !{!"branch_weights", i32 1, i32 1}
`;

test('counts branches, switches, selects and calls, excluding intrinsics, inline assembly and constant branches', () => {
  expect(countBranches(TEN_ITERATION_LOOP)).toEqual({
    branches: 10,
    switches: 10,
    selects: 2,
    directCalls: 12,
    indirectCalls: 2,
    output: '',
    status: 7,
  });
});

test('throws if the program crashes before writing its counts', () => {
  const crash = 'define i32 @main() {\n call void @llvm.trap()\n unreachable\n}';
  expect(() => countBranches(crash)).toThrow('before writing its counts');
});
