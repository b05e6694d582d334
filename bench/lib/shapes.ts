const PROFILE = `!0 = !{!"function_entry_count", i64 1000000}
!1 = !{!"branch_weights", i32 0, i32 1000000}
!2 = !{!"branch_weights", i32 1000, i32 1000000}
`;

function generateModule(body: string): string {
  return `declare void @work(i32)\ndefine i32 @f(i32 %x) !prof !0 {\nentry:\n${body}\n}\n${PROFILE}`;
}

function repeat(count: number, generateFragment: (i: number) => string): string {
  return Array.from({ length: count }, (_, i) => generateFragment(i)).join('\n');
}

/** Generates `edgeCount` if-then statements in sequence. No then block ran, and each updates a live value. */
export function generateColdEdges(edgeCount: number): string {
  const statements = repeat(
    edgeCount,
    (i) => `  %c${i} = icmp eq i32 %x, ${i}
  br i1 %c${i}, label %cold${i}, label %b${i + 1}, !prof !1
cold${i}:
  call void @work(i32 %v${i})
  %w${i} = mul i32 %v${i}, 3
  call void @work(i32 %w${i})
  br label %b${i + 1}
b${i + 1}:
  %v${i + 1} = phi i32 [ %v${i}, %b${i} ], [ %w${i}, %cold${i} ]`,
  );
  return generateModule(`  %v0 = add i32 %x, 1\n  br label %b0\nb0:\n${statements}\n  ret i32 %v${edgeCount}`);
}

/** Generates counted loops that are nested `depth` deep, around a branch with a cold side. */
export function generateNestedLoops(depth: number): string {
  const getLabel = (prefix: string, level: number, outermost: string): string =>
    level < 0 ? outermost : `${prefix}${level}`;
  const headers = repeat(
    depth,
    (i) => `header${i}:
  %i${i} = phi i32 [ 0, %${getLabel('header', i - 1, 'entry')} ], [ %next${i}, %latch${i} ]
  br label %header${i + 1}`,
  );
  const latches = repeat(depth, (count) => {
    const i = depth - 1 - count;
    return `latch${i}:
  %next${i} = add i32 %i${i}, 1
  %more${i} = icmp slt i32 %next${i}, %x
  br i1 %more${i}, label %header${i}, label %${getLabel('latch', i - 1, 'done')}, !prof !2`;
  });
  return generateModule(`  br label %header0
${headers}
header${depth}:
  %isRare = icmp eq i32 %x, 5
  br i1 %isRare, label %rare, label %latch${depth - 1}, !prof !1
rare:
  call void @work(i32 %i0)
  br label %latch${depth - 1}
${latches}
done:
  ret i32 %next0`);
}
