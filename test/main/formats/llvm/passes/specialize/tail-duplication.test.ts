import { describe, expect, it } from 'vitest';
import { loadCountedFunction, extractDefinition } from '../../../../../support/modules.ts';
import { runSpecialize } from './support.ts';

const buildDiamondIr = () => `
@total = global i32 0
define i32 @f(i32 %x) !prof !0 {
entry:
  %bit = and i32 %x, 1
  %odd = icmp ne i32 %bit, 0
  br i1 %odd, label %left, label %right, !prof !1
left:
  store i32 %x, ptr @total
  br label %join
right:
  %loaded = load i32, ptr @total
  br label %join
join:
  %kind = phi i32 [ 3, %left ], [ %loaded, %right ]
  %sum = add i32 %kind, %x
  store volatile i32 %sum, ptr @total
  %small = icmp ult i32 %kind, 500
  br i1 %small, label %quick, label %slow, !prof !3
quick:
  ret i32 %sum
slow:
  %product = mul i32 %sum, %kind
  ret i32 %product
}
!3 = !{!"branch_weights", i32 700, i32 300}`;

describe('jump threading', () => {
  it('duplicates a join block for the edge that determines its branch, and preserves successor counts', () => {
    const { applied, module } = runSpecialize(buildDiamondIr());
    expect(applied).toEqual(['duplicated-tail']);
    const { blocks } = loadCountedFunction(module, 'f');
    const branchBlocks = blocks.filter((block) => block.successors.length > 1);
    expect(branchBlocks.map((block) => block.successors.map(({ count }) => Math.round(count)))).toEqual([
      [500, 500],
      [200, 300],
    ]);
  });
});

describe('a dispatch switch', () => {
  const interpreter = `
define i32 @f(i32 %x) !prof !0 {
entry:
  br label %fetch
fetch:
  %code = phi i32 [ %x, %entry ], [ %rest, %add ], [ %rest, %double ], [ %rest, %flip ]
  %value = phi i32 [ 1, %entry ], [ %added, %add ], [ %doubled, %double ], [ %flipped, %flip ]
  %op = and i32 %code, 3
  %rest = lshr i32 %code, 2
  switch i32 %op, label %done [ i32 1, label %add  i32 2, label %double  i32 3, label %flip ], !prof !3
add:
  %added = add i32 %value, %rest
  br label %fetch
double:
  %doubled = shl i32 %value, 1
  br label %fetch
flip:
  %flipped = xor i32 %value, 85
  br label %fetch
done:
  ret i32 %value
}
!3 = !{!"branch_weights", i32 1000, i32 5000, i32 3000, i32 2000}`;

  it('is duplicated into hot handlers, which keep their counts', () => {
    const { text, applied, module } = runSpecialize(interpreter);
    expect(applied).toContain('threaded-dispatch');
    expect(extractDefinition(text, 'f').match(/switch /g)).toHaveLength(1 + applied.length);
    const { blocks } = loadCountedFunction(module, 'f');
    const getBlockCount = (label: string) => Math.round(blocks.find((block) => block.label === label)!.count);
    expect(['add', 'double', 'flip', 'done'].map(getBlockCount)).toEqual([5000, 3000, 2000, 1000]);
  });

  const scopedInterpreter = `${interpreter.replace('%rest =', 'store i32 %op, ptr @last, !alias.scope !4\n%rest =')}
@last = global i32 0
declare void @llvm.experimental.noalias.scope.decl(metadata)
!4 = !{!5}
!5 = distinct !{!5, !6}
!6 = distinct !{!6}`;

  it.each([
    ['fetch', false],
    ['entry', true],
  ])('keeps a noalias scope only if it spans all iterations (declared in %s)', (block, isScopePreserved) => {
    const declaration = 'call void @llvm.experimental.noalias.scope.decl(metadata !4)\n';
    const insertionMarker = block === 'entry' ? 'br label %fetch' : '%op =';
    const scopedIr = scopedInterpreter.replace(insertionMarker, declaration + insertionMarker);
    const { text, applied } = runSpecialize(scopedIr);
    expect(applied).toContain('threaded-dispatch');
    expect(text.includes('!alias.scope')).toBe(isScopePreserved);
  });

  it("drops an outer loop's scope from the clones of an inner dispatch", () => {
    const outerLoopIr = `  br label %outer
outer:
  %turn = phi i32 [ 0, %entry ], [ %later, %one ], [ %later, %two ], [ %later, %done ]
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %later = add i32 %turn, 1
  switch i32 %later, label %end [ i32 1, label %one  i32 2, label %two  i32 3, label %start ], !prof !3
one:
  store i32 1, ptr @last
  br label %outer
two:
  store i32 2, ptr @last
  br label %outer
end:
  %result = load i32, ptr @last
  ret i32 %result`;
    const nestedIr = scopedInterpreter
      .replace('br label %fetch', 'br label %outer\nstart:\n  br label %fetch')
      .replaceAll('%entry ]', '%start ]')
      .replace('  ret i32 %value', outerLoopIr);
    const { text } = runSpecialize(nestedIr);
    expect(text.match(/store i32 %op/g)?.length).toBeGreaterThan(1);
    expect(text).not.toContain('!alias.scope');
  });
});

describe('a dispatch with a jump table', () => {
  const values = Array.from({ length: 12 }, (_, value) => value);
  const weights = [1000, ...values.map((value) => [5000, 3000, 2000][value] ?? 1)];
  const interpreter = `
define i32 @f(i32 %x) !prof !0 {
entry:
  %start = mul i32 %x, 1234567
  br label %fetch
fetch:
  %code = phi i32 [ %start, %entry ], ${values.map((value) => `[ %rest, %op${value} ]`).join(', ')}
  %sum = phi i32 [ 1, %entry ], ${values.map((value) => `[ %sum${value}, %op${value} ]`).join(', ')}
  %op = and i32 %code, 15
  %marked = or i32 %code, -2147483648
  %rest = ashr i32 %marked, 4
  switch i32 %op, label %done [ ${values.map((value) => `i32 ${value}, label %op${value}`).join(' ')} ], !prof !3
${values.map((value) => `op${value}:\n  %sum${value} = mul i32 %sum, ${2 * value + 3}\n  br label %fetch`).join('\n')}
done:
  ret i32 %sum
}
!3 = !{!"branch_weights", ${weights.map((weight) => `i32 ${weight}`).join(', ')}}`;

  it('covers every value in each clone, and preserves the counts', () => {
    const { text, applied, module } = runSpecialize(interpreter);
    expect(applied).toEqual([...Array(3).fill('threaded-dispatch'), 'filled-table']);
    expect(extractDefinition(text, 'f').match(/i32 15, label %done/g)).toHaveLength(4);
    const { blocks } = loadCountedFunction(module, 'f');
    const getBlockCount = (label: string) => Math.round(blocks.find((block) => block.label === label)!.count);
    expect(['done', ...values.map((value) => `op${value}`)].map(getBlockCount)).toEqual(weights);
  });
});
