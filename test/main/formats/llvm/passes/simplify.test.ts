import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { simplifyFunction } from '../../../../../src/main/formats/llvm/transform/simplify/index.ts';
import { checkCorpusOutput, listCorpusPrograms } from '../../../../support/corpus.ts';
import { normalizeIr, verifyIr } from '../../../../support/llvm.ts';
import { hasShared, listSharedFiles } from '../../../../support/shared.ts';
import { openIr, simplifyIr } from '../../../../support/modules.ts';
import { runStep } from '../../../../../src/main/services/run-step.ts';

const makeModuleIr = (body: string, trailingIr = '', attributes = '') => `
define i32 @f(i32 %x, i32 %y, i1 %c, ptr %p) ${attributes} {
entry:
${body}
}
declare void @g(i32)
declare i32 @personality(...)
${trailingIr}`;

function simplifyAndVerify(...parts: Parameters<typeof makeModuleIr>) {
  const ir = simplifyIr(makeModuleIr(...parts));
  verifyIr(ir);
  return ir;
}

const simplifyNestedConditions = (outer: string, inner: string) =>
  simplifyAndVerify(
    `${outer}\nbr i1 %a, label %in, label %out\nin:\n${inner}\n%r = zext i1 %b to i32\nret i32 %r\nout:\nret i32 7`,
  );

test.each([
  ['a range', '%a = icmp ult i32 %x, 10', '%b = icmp slt i32 %x, 20', 1],
  ['a relation', '%a = icmp slt i32 %x, %y', '%b = icmp sle i32 %y, %x', 0],
  ['a null check', '%a = icmp ne ptr %p, null', '%b = icmp eq ptr %p, null', 0],
  ['a call target', '%a = icmp eq ptr %p, @g', '%b = icmp eq ptr %p, @g', 1],
  ['a mask', '%m = and i32 %x, 7\n%a = icmp eq i32 %m, 5', '%n = and i32 %x, 2\n%b = icmp eq i32 %n, 0', 1],
  ['an offset range', '%m = add i32 %x, -48\n%a = icmp ult i32 %m, 10', '%b = icmp ugt i32 %x, 57', 0],
  ['a conjunction', '%m = icmp eq i32 %x, 3\n%a = select i1 %c, i1 %m, i1 false', '%b = trunc i32 %x to i1', 1],
])('%s implies a dominated condition', (_, outer, inner, result) => {
  expect(simplifyNestedConditions(outer, inner)).toContain(`ret i32 ${result}`);
});

test('a frozen condition implies nothing about its operands, since it may be poison', () => {
  expect(
    simplifyNestedConditions('%m = trunc nuw i32 %x to i1\n%a = freeze i1 %m', '%b = trunc i32 %x to i1'),
  ).toContain('%b = trunc');
});

test('llvm.assume folds later conditions, but not its own', () => {
  const body = `%a = icmp ult i32 %x, 5\ncall void @llvm.assume(i1 %a)
    %b = icmp ult i32 %x, 9\n%r = zext i1 %b to i32\nret i32 %r`;
  expect(simplifyAndVerify(body, 'declare void @llvm.assume(i1)')).toMatch(/assume\(i1 %a\)\s+ret i32 1/);
});

test('folds at any bit width', () => {
  const body =
    '%a = shl i200 3, 190\n%b = udiv i200 %a, 5\n%d = lshr i200 %b, 180\n%r = trunc i200 %d to i32\nret i32 %r';
  expect(simplifyAndVerify(body)).toContain('ret i32 614');
});

test('folds loads from non-interposable constant globals', () => {
  const body = '%q = getelementptr i8, ptr @t, i64 5\n%v = load i8, ptr %q\n%r = zext i8 %v to i32\nret i32 %r';
  const makeGlobal = (qualifiers: string) => `@t = ${qualifiers} { i32, [3 x i8] } { i32 1, [3 x i8] c"\\\\\\0Az" }`;
  expect(simplifyAndVerify(body, makeGlobal('constant'))).toContain('ret i32 10');
  for (const qualifiers of ['weak constant', 'global'])
    expect(simplifyAndVerify(body, makeGlobal(qualifiers))).toContain('load');
});

describe('branch weights', () => {
  const arms = 'a:\ncall void @g(i32 1)\nret i32 1\nb:\ncall void @g(i32 2)\nret i32 2';
  const formatWeights = (...values: number[]) => `!{!"branch_weights", i32 ${values.join(', i32 ')}}`;

  test('are swapped with their edges when a negation is folded, except on a guard', () => {
    const branch = '%n = xor i1 %c, true\nbr i1 %n, label %a, label %b, !prof !0';
    const unguardedIr = normalizeIr(simplifyAndVerify(`${branch}\n${arms}`, `!0 = ${formatWeights(90, 10)}`));
    expect(unguardedIr).toContain('br i1 %c, label %b, label %a');
    expect(unguardedIr).toContain(formatWeights(10, 90));
    expect(simplifyAndVerify(`${branch}, !hotbench.guard !{}\n${arms}`, `!0 = ${formatWeights(90, 10)}`)).toContain(
      branch,
    );
  });

  test('of a redundant case are added to the default', () => {
    const body = `switch i32 %x, label %a [i32 1, label %a i32 2, label %b], !prof !0\n${arms}`;
    expect(simplifyAndVerify(body, `!0 = ${formatWeights(5, 20, 7)}`)).toContain(formatWeights(25, 7));
  });

  test('are reduced by the count of a threaded edge', () => {
    const body = `br i1 %c, label %join, label %other, !prof !0
      other:\ncall void @g(i32 0)\nbr label %join
      join:\n%v = phi i32 [0, %entry], [%x, %other]\n%t = icmp eq i32 %v, 0\nbr i1 %t, label %a, label %b, !prof !1\n${arms}`;
    const trailingIr = `!0 = ${formatWeights(60, 40)}\n!1 = ${formatWeights(70, 30)}\n!2 = !{!"function_entry_count", i64 100}`;
    const ir = simplifyAndVerify(body, trailingIr, '!prof !2');
    expect(ir).toContain('br i1 %c, label %a, label %other');
    expect(ir).toContain(formatWeights(10, 30));
  });

  test('prevent branch-to-select conversion', () => {
    const makeBody = (prof: string) =>
      `br i1 %c, label %a, label %j${prof}\na:\n%s = add i32 %x, 1\nbr label %j\nj:\n%r = phi i32 [%s, %a], [%y, %entry]\nret i32 %r`;
    expect(simplifyAndVerify(makeBody(''))).toContain('select i1 %c, i32 %s, i32 %y');
    expect(simplifyAndVerify(makeBody(`, !prof ${formatWeights(1, 9)}`))).not.toContain('select');
  });
});

test.each([
  ['an infinite loop', 'br label %l\nl:\nbr label %l', '', ''],
  ['an optnone function', '%r = add i32 1, 2\nret i32 %r', '', 'noinline optnone'],
  ['a volatile load', '%v = load volatile i32, ptr %p\nret i32 0', '', ''],
  ['a call that may not return', '%v = call i32 @h()\nret i32 0', 'declare i32 @h() nounwind memory(none)', ''],
  ['a block whose address is taken', 'br label %b\nb:\nret i32 0', '@a = global ptr blockaddress(@f, %b)', ''],
  ['a select of undef and a possibly poison value', '%r = select i1 %c, i32 %x, i32 undef\nret i32 %r', '', ''],
  ['a freeze of possible poison', '%r = freeze i32 %x\nret i32 %r', '', ''],
  [
    'an addition of zero to a float',
    '%a = load float, ptr %p\n%b = fadd float %a, 0.0\nstore float %b, ptr %p\nret i32 0',
    '',
    '',
  ],
  ['a musttail call', '%r = musttail call i32 @f(i32 %x, i32 %y, i1 %c, ptr %p) noreturn\nret i32 %r', '', ''],
])('does not modify %s', (_, ...parts) => {
  expect(simplifyAndVerify(...parts)).toBe(makeModuleIr(...parts));
});

test('an invoke becomes a call only if its landing pad only resumes', () => {
  const simplifyWithLandingPad = (clause: string) =>
    simplifyAndVerify(
      `invoke void @g(i32 0) to label %ok unwind label %pad\nok:\nret i32 0\npad:\n%e = landingpad {ptr, i32} ${clause}\nresume {ptr, i32} %e`,
      '',
      'personality ptr @personality',
    );
  expect(simplifyWithLandingPad('cleanup')).not.toContain('invoke');
  expect(simplifyWithLandingPad('cleanup\n%unused = extractvalue {ptr, i32} %e, 0')).not.toContain('invoke');
  expect(simplifyWithLandingPad('catch ptr null')).toContain('invoke');
});

test('removes an unreachable loop and an unused induction variable', () => {
  const makeLoop = (name: string) =>
    `${name}:\n%${name}.i = phi i32 [0, %entry], [%${name}.n, %${name}]\n%${name}.n = add i32 %${name}.i, 1\nbr i1 %c, label %${name}, label %end`;
  const ir = simplifyAndVerify(
    `br i1 true, label %live, label %dead\n${makeLoop('live')}\n${makeLoop('dead')}\nend:\nret i32 0`,
  );
  expect(ir).toContain('br i1 %c, label %live');
  expect(ir).not.toMatch(/dead|phi/);
});

test('seeds the worklist with only options.blocks', () => {
  const module = openIr(
    makeModuleIr('br i1 %c, label %a, label %b\na:\n%r = add i32 1, 2\nret i32 %r\nb:\n%s = add i32 3, 4\nret i32 %s'),
  );
  const func = module.load('f');
  simplifyFunction(module, func, { blocks: [func.blocks[1]] });
  expect(module.printFunction(func)).toMatch(/ret i32 3.*add i32 3, 4/s);
});

test('emits one remark per changed function', () => {
  const reasons: string[] = [];
  const ir = makeModuleIr('%d = mul i32 %x, %y\n%r = add i32 %x, 0\nret i32 %r', 'define void @same() {\nret void\n}');
  runStep(openIr(ir), { passes: ['simplify'] }, { onRemark: ({ reason }) => reasons.push(reason) });
  expect(reasons).toEqual(['1 value folded, 1 dead instruction erased.']);
});

test.skipIf(!hasShared)("keeps LLVM's test inputs valid (needs ../shared)", { timeout: 300_000 }, () => {
  for (const file of listSharedFiles('data/llvm-tests', '.ll')) {
    const input = readFileSync(file, 'utf8');
    const output = simplifyIr(input);
    if (output !== input) expect(() => verifyIr(output), file).not.toThrow();
  }
});

for (const program of [...listCorpusPrograms(), ...listCorpusPrograms(19)]) {
  test.skipIf(!program.isBuilt)(
    `${program.name} of LLVM ${program.version} keeps its output`,
    { timeout: 300_000 },
    () => {
      const ir = simplifyIr(readFileSync(program.profiledPath));
      verifyIr(ir, program);
      checkCorpusOutput(program, ir);
    },
  );
}
