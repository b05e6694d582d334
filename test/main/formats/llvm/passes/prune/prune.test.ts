import { describe, expect, it } from 'vitest';
import { planBailouts } from '../../../../../../src/main/formats/llvm/passes/prune/plan.ts';
import { extractDefinition, expectSameOutput, openIr } from '../../../../../support/modules.ts';
import { runPrune } from './support.ts';

/** `main` executes both successors of the branch, regardless of `weights`. */
const buildDiamondIr = ({ weights = 'i32 0, i32 1000', profile = '!prof !0' } = {}) => `
@seen = global i32 0
define i32 @f(i32 %x) ${profile} {
entry:
  %double = shl i32 %x, 1
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %cold, label %join${weights && ', !prof !1'}
cold:
  store volatile i32 %x, ptr @seen
  %fixed = sub i32 7, %x
  br label %join
join:
  %value = phi i32 [ %fixed, %cold ], [ 3, %entry ]
  %sum = add i32 %value, %double
  ret i32 %sum
}
define i32 @main() {
  %a = call i32 @f(i32 -2)
  %b = call i32 @f(i32 20)
  %sum = add i32 %a, %b
  ret i32 %sum
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", ${weights || 'i32 1'}}
`;

const buildLoopIr = (weights: string) => `
define i32 @main() !prof !0 {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %new, %latch ]
  switch i32 %i, label %latch [ i32 3, label %three  i32 5, label %five  i32 6, label %five ], !prof !1
three:
  %tripled = mul i32 %sum, 3
  br label %latch
five:
  %flipped = xor i32 %sum, 85
  br label %latch
latch:
  %kept = phi i32 [ %sum, %head ], [ %tripled, %three ], [ %flipped, %five ]
  %new = add i32 %kept, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %head, label %done, !prof !2
done:
  ret i32 %new
}
!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", ${weights}}
!2 = !{!"branch_weights", i32 9900, i32 100}
`;

const ZERO_CASE_WEIGHTS = 'i32 10000, i32 0, i32 0, i32 0';

function loadWithCounts(ir: string, name: string) {
  const module = openIr(ir);
  const func = module.load(name);
  module.computeCounts(func);
  return { module, func };
}

describe('bailouts', () => {
  it('removes unexecuted blocks and the join phi from the hot version', () => {
    const { text, codesOf: getRemarkCodes } = runPrune(buildDiamondIr());
    expect(getRemarkCodes('f')).toEqual(['pruned', 'bailout']);
    expect(extractDefinition(text, 'f')).not.toMatch(/phi|store/);
    expect(extractDefinition(text, 'f')).toContain('tail call fastcc i32 @f.resume(');
    expectSameOutput(buildDiamondIr(), text);
  });

  it('resumes a loop from the cold cases of a switch', () => {
    const { text, codesOf: getRemarkCodes } = runPrune(buildLoopIr(ZERO_CASE_WEIGHTS));
    expect(getRemarkCodes('main')).toEqual(['pruned', 'bailout', 'bailout', 'bailout']);
    expectSameOutput(buildLoopIr(ZERO_CASE_WEIGHTS), text);
  });

  it('marks a continuation cold unless it contains an executed loop', () => {
    const getCountAndAttributes = (ir: string, name: string) => {
      const { module, func } = loadWithCounts(runPrune(ir).text, name);
      const attributes = module.attributes.expandGroups(module.symbols.getSignature(`@${name}`)!.header.attributes);
      return [func.entryCount, attributes.has('cold'), attributes.has('noinline')];
    };
    expect(getCountAndAttributes(buildDiamondIr(), 'f.resume')).toEqual([0, true, true]);
    expect(getCountAndAttributes(buildLoopIr(ZERO_CASE_WEIGHTS), 'main.resume')).toEqual([NaN, false, true]);
  });

  it('is idempotent', () => {
    for (const ir of [buildDiamondIr(), buildLoopIr(ZERO_CASE_WEIGHTS)]) {
      const { text } = runPrune(ir);
      expect(runPrune(text).text).toBe(text);
    }
  });
});

describe('the threshold', () => {
  const rareEdgeIr = buildDiamondIr({ weights: 'i32 10, i32 990' });

  it('converts an edge at or below the threshold, and preserves the total count', () => {
    expect(runPrune(rareEdgeIr, { threshold: 0.009 }).text).toBe(rareEdgeIr);
    const { module, func } = loadWithCounts(runPrune(rareEdgeIr, { threshold: 0.01 }).text, 'f');
    expect(module.getFunctionInfo('f.resume')?.entryCount).toBe(10);
    expect(module.getTranslations(func)).toMatchObject([
      { localId: '1', count: 990, next: '1f' },
      { localId: '1f', count: 10, next: null },
    ]);
    expect(func.entry.successors.map(({ kind }) => kind)).toEqual(['retranslation', 'flow']);
  });

  it('compares the count of an edge in a loop with the entry count', () => {
    const ir = buildLoopIr('i32 9950, i32 50, i32 0, i32 0');
    const getRemovedLabels = (threshold: number) => {
      const { module, func } = loadWithCounts(ir, 'main');
      return planBailouts(module, func, { threshold, minSaving: 0 }).removedBlocks.map(({ label }) => label);
    };
    expect(getRemovedLabels(0.01)).toEqual(['five']);
    expect(getRemovedLabels(0.5)).toEqual(['three', 'five']);
  });

  it.each([
    ['missing weights', { weights: '' }],
    ['all-zero weights', { weights: 'i32 0, i32 0' }],
    ['llvm.expect weights', { weights: '!"expected", i32 1, i32 2000' }],
    ['no entry count', { profile: '' }],
  ])('treats no edge as cold with %s', (_, variant) => {
    expect(runPrune(buildDiamondIr(variant), { threshold: 0.5 }).text).toBe(buildDiamondIr(variant));
  });
});

describe('user-specified edges', () => {
  const unprofiledIr = buildDiamondIr({ weights: '', profile: '' });

  it.each(['entry>cold', '%entry > %join', 'cold>join', 'entry>cold,entry>join'])(
    'converts %s to a bailout',
    (edges) => {
      const { text, warnings, codesOf: getRemarkCodes } = runPrune(unprofiledIr, { edges }, 'f');
      expect(warnings).toEqual([]);
      expect(getRemarkCodes('f')).toContain('pruned');
      expectSameOutput(unprofiledIr, text);
    },
  );

  it.each(['head>latch', 'head>latch,head>five', 'latch>head'])('converts loop edge %s to a bailout', (edges) => {
    const { text } = runPrune(buildLoopIr(ZERO_CASE_WEIGHTS), { edges }, 'main');
    expect(text).toContain('@main.resume(');
    expectSameOutput(buildLoopIr(ZERO_CASE_WEIGHTS), text);
  });

  it('rejects an invalid edge list', () => {
    expect(() => runPrune(unprofiledIr, { edges: 'entry>cold' })).toThrow('--function');
    expect(() => runPrune(unprofiledIr, { edges: 'entry' }, 'f')).toThrow('from>to');
    expect(() => runPrune(unprofiledIr, { edges: 'cold>entry' }, 'f')).toThrow('no edge from cold to entry');
  });
});

describe('noreturn calls', () => {
  const buildNoreturnIr = (call: string) => `
declare void @stop() noreturn
declare void @other()
declare void @llvm.experimental.guard(i1, ...)
declare i32 @personality(...)
define i32 @f(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %dies, label %join
dies:
  ${call}
after:
  call void @other()
  br label %join
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
join:
  %value = phi i32 [ 1, %entry ], [ 2, %after ]
  ret i32 %value
}
attributes #7 = { noreturn }
`;

  it.each([
    'call void @stop()\n br label %after',
    'call void @other() #7\n br label %after',
    'invoke void @stop() to label %after unwind label %pad',
    'call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"() ]\n br label %after',
  ])('removes the code after %s, even without a profile', (call) => {
    const { text, codesOf: getRemarkCodes, warnings } = runPrune(buildNoreturnIr(call));
    expect(getRemarkCodes('f')).toContain('cut-after-bail');
    expect(extractDefinition(text, 'f')).not.toContain('%after');
    expect(warnings).toEqual([expect.stringContaining('no profile')]);
  });
});
