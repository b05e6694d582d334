import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeBranch } from '../../../../../../src/main/formats/llvm/ir/build.ts';
import { markGuard } from '../../../../../../src/main/formats/llvm/ir/guards.ts';
import { scaleCallCounts } from '../../../../../../src/main/formats/llvm/profile/value-profile.ts';
import { addEdge } from '../../../../../../src/main/core/ir/edge.ts';
import { splitBlock } from '../../../../../../src/main/core/transform/blocks.ts';
import { cloneBlocks } from '../../../../../../src/main/core/transform/clone.ts';
import { interpretIr, normalizeIr, runOpt, verifyIr } from '../../../../../support/llvm.ts';
import { openIr, optimizeIr, exportIr } from '../../../../../support/modules.ts';
import { runChain, summarizeChains } from './support.ts';

const hashName = (name: string) => createHash('md5').update(name).digest().readBigInt64LE();
const ENTRY_COUNT = '!prof !{!"function_entry_count", i64 1000}';
const formatWeights = (...values: number[]) =>
  `!prof !{!"branch_weights", ${values.map((n) => `i32 ${n}`).join(', ')}}`;
const formatValueProfile = (kind: number, values: [bigint, number][]) =>
  `!prof !{!"VP", i32 ${kind}, i64 1000, ${values.map(([value, count]) => `i64 ${value}, i64 ${count}`).join(', ')}}`;
const formatCallTargets = (counts: Record<string, number>) =>
  formatValueProfile(
    0,
    Object.entries(counts).map(([name, count]) => [hashName(name), count]),
  );

/** Builds a `main` that prints the result of each function in `names` for all 256 values of an i8. */
const buildMain = (...names: string[]) => `
@format = constant [4 x i8] c"%d \\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
${names.map((name) => `  %${name} = call i32 @${name}(i8 %i)\n  call i32 (ptr, ...) @printf(ptr @format, i32 %${name})`).join('\n')}
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}`;

function expectSameBehavior(before: string, after: string) {
  verifyIr(after);
  const { stdout, status } = interpretIr(after);
  expect(status).toBe(0);
  expect(stdout).toBe(interpretIr(before).stdout);
}

const INDIRECT_CALLS_IR = `source_filename = "t.c"
@table = constant [4 x ptr] [ptr @a, ptr @b, ptr @c, ptr @d]
define i32 @a(i8 %x) unnamed_addr { ret i32 1 }
define internal i32 @b(i8 %x) { ret i32 2 }
define i32 @c(i8 %x) { ret i32 3 }
define i32 @d(i8 %x) { ret i32 4 }
define ptr @pick(i8 %x) {
  %low = and i8 %x, 3
  %slot = getelementptr ptr, ptr @table, i8 %low
  %p = load ptr, ptr %slot
  ret ptr %p
}
define i32 @f(i8 %x) ${ENTRY_COUNT} {
  %p = call ptr @pick(i8 %x)
  %r = call i32 %p(i8 %x), ${formatCallTargets({ a: 600, 't.c;b': 300, elsewhere: 90 })}
  %late = alloca i32
  store i32 %r, ptr %late
  ret i32 %r
}
define i32 @tail(i8 %x) ${ENTRY_COUNT} {
  %p = call ptr @pick(i8 %x)
  %r = musttail call i32 %p(i8 %x), ${formatCallTargets({ c: 900, d: 100 })}
  ret i32 %r
}
${buildMain('f', 'tail')}`;

const SWITCH_IR = `define i32 @f(i8 %x) ${ENTRY_COUNT} {
entry:
  switch i8 %x, label %other [ i8 1, label %join
    i8 2, label %two
    i8 3, label %join
    i8 4, label %two ], ${formatWeights(20, 20, 30, 900, 30)}
two:
  br label %join
other:
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %two ], [ 9, %other ]
  ret i32 %r
}
${buildMain('f')}`;

describe('indirect call promotion', () => {
  const { text } = runChain(INDIRECT_CALLS_IR);

  it('adds guarded direct calls and keeps the remaining value profile on the fallback', () => {
    expectSameBehavior(INDIRECT_CALLS_IR, text);
    expect(summarizeChains(text, 'f')).toEqual([['1 %p == @a 600', '2 %p == @b 300', '1f 100']]);
    expect(text).toContain(`!{!"VP", i32 0, i64 100, i64 ${hashName('elsewhere')}, i64 90}`);
    expect(text).toMatch(/musttail call i32 @c\(.*\n +ret i32/);
    expect(text).toMatch(/@f\(i8 %x\).*\n +%late = alloca/);
    expect(text).not.toContain('unnamed_addr');
    expect(runChain(text).text).toBe(text);
  });

  it('promotes exactly the profitable targets, with no limit of three', () => {
    const buildCallSiteIr = (
      names: string[],
      count: number,
    ) => `${names.map((name) => `define void @${name}() { ret void }`).join('\n')}
define void @f(ptr %p) ${ENTRY_COUNT} {
  call void %p(), ${formatCallTargets(Object.fromEntries(names.map((name) => [name, count])))}
  ret void
}`;
    const names = ['a', 'b', 'c', 'd', 'e'];
    expect(summarizeChains(runChain(buildCallSiteIr(names, 200)).text, 'f')[0]).toHaveLength(6);
    expect(runChain(buildCallSiteIr(names, 20)).remarks).toMatchObject([{ kind: 'missed', code: 'no-gain' }]);
  });

  it('updates the phis in both successors of an invoke', () => {
    const ir = `define i32 @a() { ret i32 1 }
declare i32 @personality(...)
define i32 @f(ptr %p) personality ptr @personality ${ENTRY_COUNT} {
entry:
  %r = invoke i32 %p() [ "kcfi"(i32 7) ] to label %done unwind label %pad, ${formatCallTargets({ a: 900 })}
pad:
  %status = phi i32 [ 5, %entry ]
  %caught = landingpad { ptr, i32 } cleanup
  br label %done
done:
  %result = phi i32 [ %r, %entry ], [ %status, %pad ]
  ret i32 %result
}`;
    const chainedIr = runChain(ir).text;
    verifyIr(chainedIr);
    expect(chainedIr).toMatch(/invoke i32 @a\(\)\s+to /);
    verifyIr(runChain(chainedIr, 'f', { 'chain.delete': '1' }).text);
  });

  it.each([
    ['define i64 @a(ptr %x) { ret i64 0 }', 'returns i64'],
    ['define void @a(ptr %x, ...) { ret void }', 'parameter types'],
    ['define fastcc void @a(ptr %x) { ret void }', 'calling convention'],
    ['define void @a(ptr inreg %x) { ret void }', 'inreg'],
    ['define void @a(ptr %x) returns_twice { ret void }', 'returns_twice'],
    ['define void @a(ptr %x) unnamed_addr jumptable { ret void }', 'jumptable'],
    ['declare void @a(ptr)', 'might fail to link or load'],
    ['$g = comdat any\ndefine internal void @a(ptr %x) comdat($g) { ret void }', 'comdat'],
    ['', 'not in this module'],
  ])('rejects the target %j', (target, reason) => {
    const ir = `${target}\ndefine void @f(ptr %p) ${ENTRY_COUNT} {\n  call void %p(ptr null), ${formatCallTargets({ a: 1000 })}\n  ret void\n}`;
    const { text, remarks } = runChain(ir);
    expect(text).toBe(ir);
    expect(remarks[0].reason).toContain(reason);
  });

  it.each(['"target-features"="+bmi2"', '"target-cpu"="haswell"'])(
    'rejects an alwaysinline call to a target with %s',
    (targetAttribute) => {
      const caller = `define void @f(ptr %p) ${ENTRY_COUNT} {\n  call void %p() alwaysinline, ${formatCallTargets({ a: 1000 })}\n  ret void\n}`;
      const { remarks } = runChain(`define void @a() ${targetAttribute} { ret void }\n${caller}`);
      expect(remarks).toMatchObject([{ code: 'illegal-target' }]);
    },
  );

  it.each([
    ['old.c;a', 'a', 'define internal void @a() !PGOFuncName !{!"old.c;a"} { ret void }'],
    ['t.c:a', 'a', 'define internal void @a() { ret void }'],
    ['a.__uniq.5', 'a.__uniq.5.llvm.7', 'define void @a.__uniq.5.llvm.7() { ret void }'],
    ['other', 'a', '@other = alias void (), ptr @a\ndefine void @a() { ret void }'],
    ['a', 'a', '@use = global ptr @a\ndeclare void @a()'],
  ])('resolves the profile name %s to %s', (profileName, symbol, target) => {
    const caller = `define void @f(ptr %p) ${ENTRY_COUNT} {\n  call void %p(), ${formatCallTargets({ [profileName]: 1000 })}\n  ret void\n}`;
    expect(runChain(`source_filename = "t.c"\n${target}\n${caller}`).text).toContain(`call void @${symbol}()`);
  });

  it('produces call counts that scaleCallCounts can scale', () => {
    const module = openIr(text);
    const func = module.load('f');
    scaleCallCounts(module.metadata, func.blocks, 0.1);
    module.save(func);
    expect(exportIr(module)).toContain(`!{!"VP", i32 0, i64 10, i64 ${hashName('elsewhere')}, i64 9}`);
    expect(exportIr(module)).toContain('!{!"branch_weights", i32 60}');
  });
});

it('specializes a memop for exact sizes, but not for range buckets', () => {
  const ir = `@source = constant [16 x i8] c"abcdefghijklmnop"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i32 @f(i8 %x) ${ENTRY_COUNT} {
  %buffer = alloca i128
  store i128 0, ptr %buffer
  %low = and i8 %x, 15
  %n = zext i8 %low to i64
  call void @llvm.memcpy.p0.p0.i64(ptr %buffer, ptr @source, i64 %n, i1 false), ${formatValueProfile(1, [
    [3n, 600],
    [9n, 400],
  ])}
  %r = load i32, ptr %buffer
  ret i32 %r
}${buildMain('f')}`;
  const { text } = runChain(ir);
  expectSameBehavior(ir, text);
  expect(summarizeChains(text, 'f')).toEqual([['1 %n == 3 600', '1f 400']]);
  expect(runChain(text, 'f', { 'chain.delete': '1' }).text).toContain(
    'i32 1, i64 1000, i64 3, i64 600, i64 9, i64 400}',
  );
});

describe('switch peeling', () => {
  it('peels a dominant case, and chain.delete restores it', () => {
    const { text } = runChain(SWITCH_IR);
    expectSameBehavior(SWITCH_IR, text);
    expect(summarizeChains(text, 'f')).toEqual([['1 %x == 3 900', '1f 100']]);
    const restoredIr = runChain(text, 'f', { 'chain.delete': '1' }).text;
    expectSameBehavior(SWITCH_IR, restoredIr);
    expect(summarizeChains(restoredIr, 'f')).toEqual([]);
    // Guard IDs are never reused, even after LLVM has dropped and renumbered metadata.
    expect(summarizeChains(runChain(normalizeIr(restoredIr)).text, 'f')).toEqual([['2 %x == 3 900', '2f 100']]);
  });

  it('preserves the weights when SimplifyCFG folds the only executed case back into the switch', () => {
    const ir = `declare void @use(i8)
define void @f(i8 %x) ${ENTRY_COUNT} {
  switch i8 %x, label %c0 [ i8 1, label %c1 i8 2, label %c2 i8 3, label %c3 ], ${formatWeights(0, 0, 0, 1000)}
${[0, 1, 2, 3].map((n) => `c${n}:\n${`  call void @use(i8 ${n})\n`.repeat(n)}  ret void`).join('\n')}
}`;
    const { text } = runChain(ir);
    expect(summarizeChains(text, 'f')).toEqual([['1 %x == 3 1000', '1f 0']]);
    expect(runOpt(text, ['-passes=simplifycfg'])).toMatch(/branch_weights".*i32 [1-9]\d{3}/);
  });
});

describe('compare chain reordering', () => {
  const compareArbitrary = fc.record({
    predicate: fc.constantFrom('eq', 'eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'),
    constant: fc.oneof(fc.integer({ min: -128, max: 127 }), fc.constantFrom(-128, -1, 0, 1, 5, 127)),
    offset: fc.constantFrom(0, 0, -48, 100),
    leavesOnTrue: fc.boolean(),
    truePercent: fc.integer({ min: 1, max: 99 }),
  });

  it('preserves the results of random compare chains for all inputs', async () => {
    const compareChains = await fc.sample(fc.array(compareArbitrary, { minLength: 2, maxLength: 5 }), {
      seed: 1,
      numRuns: 500,
    });
    const functions = compareChains.map((compares, n) => {
      const blocks = compares.map(({ predicate, constant, offset, leavesOnTrue, truePercent }, i) => {
        const labels = ['label %exit', `label %r${i + 1}`];
        return `r${i}:
  %v${i} = add i8 %x, ${offset}
  %t${i} = icmp ${predicate} i8 %v${i}, ${constant}
  br i1 %t${i}, ${(leavesOnTrue ? labels : labels.toReversed()).join(', ')}, ${formatWeights(truePercent, 100 - truePercent)}`;
      });
      const inputs = compares.map((_, i) => `[ %v${i}, %r${i} ]`).join(', ');
      const exitIdInputs = compares.map((_, i) => `[ ${(i + 1) * 1000}, %r${i} ]`).join(', ');
      return `define i32 @f${n}(i8 %x) ${ENTRY_COUNT} {\n${blocks.join('\n')}
r${compares.length}:
  br label %exit
exit:
  %value = phi i8 ${inputs}, [ 0, %r${compares.length} ]
  %exitId = phi i32 ${exitIdInputs}, [ 0, %r${compares.length} ]
  %wide = zext i8 %value to i32
  %r = add i32 %wide, %exitId
  ret i32 %r
}`;
    });
    const ir = functions.join('\n') + buildMain(...compareChains.map((_, n) => `f${n}`));
    const { text, remarks } = runChain(ir);
    expect(remarks.filter(({ kind }) => kind === 'applied').length).toBeGreaterThan(50);
    expectSameBehavior(ir, text);
    expect(runChain(text).text === text).toBe(true);
  }, 120_000);
});

describe('edits', () => {
  const { text } = runChain(INDIRECT_CALLS_IR);

  it('reorder members, which keep their IDs and counts', () => {
    const editedIr = runChain(text, 'f', { 'chain.order': '2,1,1f' }).text;
    expectSameBehavior(INDIRECT_CALLS_IR, editedIr);
    expect(summarizeChains(editedIr, 'f')).toEqual([['2 %p == @b 300', '1 %p == @a 600', '1f 100']]);
    expect(summarizeChains(runChain(editedIr).text, 'f')).toEqual(summarizeChains(text, 'f'));
  });

  it.each([
    ['1', ['2 %p == @b 300', '1f 700'], `i64 700, i64 ${hashName('a')}, i64 600`],
    ['2', ['1 %p == @a 600', '1f 400'], `i64 400, i64 ${hashName('t.c;b')}, i64 300`],
  ])('delete member %s, and add its count to the fallback', (id, members, expectedValueProfile) => {
    const editedIr = runChain(text, 'f', { 'chain.delete': id }).text;
    expectSameBehavior(INDIRECT_CALLS_IR, editedIr);
    expect(summarizeChains(editedIr, 'f')).toEqual([members]);
    expect(editedIr).toContain(expectedValueProfile);
  });

  it.each([{ 'chain.delete': '1f' }, { 'chain.order': '1f,1,2' }])('reject %j', (settings) => {
    expect(runChain(text, 'f', settings as never)).toMatchObject({ text, remarks: [{ code: 'illegal-edit' }] });
  });

  it('reject deletion after an external optimizer has changed the fallback, also after later steps', () => {
    const ir = `define i32 @a() { ret i32 1 }
define i32 @f(ptr %p) ${ENTRY_COUNT} {
  %r = call i32 %p(), ${formatCallTargets({ a: 900 })}
  %same = icmp eq ptr %p, @a
  br i1 %same, label %yes, label %no
yes:
  %five = add i32 2, 3
  ret i32 %five
no:
  ret i32 6
}`;
    const threadedIr = runOpt(runChain(ir).text, ['-passes=jump-threading']);
    const simplifiedIr = optimizeIr(threadedIr, { passes: ['simplify'] }).text;
    expect(simplifiedIr).not.toBe(threadedIr);
    for (const text of [threadedIr, simplifiedIr]) {
      expect(runChain(text, 'f', { 'chain.delete': '1' })).toMatchObject({ text, remarks: [{ code: 'illegal-edit' }] });
    }
  });

  it('assign unique IDs to cloned guards, and delete an entire fast path', () => {
    const module = openIr(text);
    const func = module.load('f');
    const head = func.entry;
    splitBlock(head.getInstructions()[1], 'slow');
    const body = func.blocks.slice(1);
    const clones = cloneBlocks(body, { destination: func, before: body[0], tag: 'fast' });
    head.terminator.erase();
    const branch = head.insert(
      makeBranch({ kind: 'constant', type: body[0].terminator.operands[0].type, text: 'true' }),
    );
    addEdge(head, clones.blocks.get(body[0])!);
    head.successors.reverse();
    markGuard(module.metadata, branch, { pass: 'chr', sourceKey: 'f:top', conditions: ['true'] });
    module.save(func);

    const getMemberIds = (ir: string) =>
      summarizeChains(ir, 'f').map((members) => members.map((member) => member.split(' ')[0]));
    const clonedIr = normalizeIr(exportIr(module));
    const ids = getMemberIds(clonedIr);
    expect(ids[2]).toEqual(['1', '2', '1f']);
    expect(new Set(ids.flat().filter((id) => /^\d+f?$/.test(id))).size).toBe(8);
    const slowPathIr = runChain(clonedIr, 'f', { 'chain.delete': ids[0][0] }).text;
    expectSameBehavior(INDIRECT_CALLS_IR, slowPathIr);
    expect(getMemberIds(slowPathIr)).toEqual([['1', '2', '1f']]);
  });
});
