import { describe, expect, it } from 'vitest';
import { runIr } from '../../../../support/llvm.ts';
import { applyPass, extractDefinition, makeWorkCalls } from '../../../../support/modules.ts';

/** The profile gives the block `cold` a count of 0. */
const buildModuleIr = ({ header = 'ptr @f(ptr %p, i1 %rare)', entry = '', cold = '' }) => `
$f = comdat any
@counter = private global i32 0, comdat($f)
declare void @work(i32)
declare void @free(ptr)
define ${header} !prof !0 {
entry:
  ${entry}
  br i1 %rare, label %cold, label %join, !prof !1
cold:
  ${makeWorkCalls(30)}
  ${cold}
  br label %join
join:
  store i32 1, ptr %p, !noalias !2
  ret ptr %p
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 0, i32 1000}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}`;

describe.each([
  ['outline', 'f.cold.1'],
  ['prune', 'f.resume'],
])('the function that %s adds', (pass, name) => {
  it('inherits neither nofree nor a noalias return attribute', () => {
    const { text, module: result } = applyPass(
      pass,
      buildModuleIr({ header: 'noalias ptr @f(ptr %p, i1 %rare) nofree' }),
    );
    const { header } = result.symbols.getSignature(`@${name}`)!;
    expect(result.attributes.expandGroups(header.attributes).has('nofree')).toBe(false);
    expect(text.match(/\bnoalias ptr/g)).toHaveLength(1);
  });

  it.each([
    ['<8 x float>', true],
    ['<16 x float>', false],
    ['<64 x i1>', false],
  ])('accepts an argument of type %s: %s', (type, isCreated) => {
    const { text } = applyPass(
      pass,
      buildModuleIr({ entry: `%v = load ${type}, ptr %p`, cold: `store ${type} %v, ptr %p` }),
    );
    expect(text.includes(`@${name}(`)).toBe(isCreated);
  });

  it('is not created if it would reference a private comdat member', () => {
    const ir = buildModuleIr({
      header: 'linkonce_odr ptr @f(ptr %p, i1 %rare) comdat',
      cold: 'store i32 1, ptr @counter',
    });
    expect(applyPass(pass, ir).text).not.toContain(name);
  });
});

it('outline declares a noalias scope in both the caller and the extracted function', () => {
  const { text } = applyPass(
    'outline',
    buildModuleIr({ cold: 'call void @llvm.experimental.noalias.scope.decl(metadata !2)' }),
  );
  for (const name of ['f', 'f.cold.1']) expect(extractDefinition(text, name)).toContain('noalias.scope.decl');
});

it('outline preserves constant stack usage in a cycle of tail calls', () => {
  const ir = `
    @next = global ptr @f
    define void @work(i32 %x) noinline { call void asm sideeffect "", ""()\n ret void }
    define i32 @f(i32 %left) noinline !prof !0 {
    entry:
      %done = icmp eq i32 %left, 0
      br i1 %done, label %end, label %cold, !prof !1
    cold:
      ${makeWorkCalls(20)}
      %again = icmp ne i32 %left, 1
      br i1 %again, label %dispatch, label %end
    dispatch:
      %handler = load volatile ptr, ptr @next
      %fewer = sub i32 %left, 1
      %result = tail call i32 %handler(i32 %fewer)
      ret i32 %result
    end:
      call void @work(i32 2)
      ret i32 7
    }
    define i32 @main() { %result = call i32 @f(i32 2000000)\n ret i32 %result }
    !0 = !{!"function_entry_count", i64 1000}
    !1 = !{!"branch_weights", i32 1000, i32 0}`;
  const { text, codes } = applyPass('outline', ir);
  expect(codes).toEqual(['tail-recursion', 'cold-region']);
  expect(runIr(text).status).toBe(7);
});

it.each(['partial-inline', 'inline'])('%s preserves constant stack usage in a tailcc cycle', (pass) => {
  const ir = `
    @next = global ptr @f
    define void @work(i32 %x) noinline { call void asm sideeffect "", ""()\n ret void }
    define internal tailcc i32 @step(i32 %left) !prof !0 {
    entry:
      %odd = icmp eq i32 %left, -5
      br i1 %odd, label %rare, label %dispatch, !prof !1
    rare:
      ${makeWorkCalls(pass === 'inline' ? 0 : 30)}
      ret i32 0
    dispatch:
      %handler = load volatile ptr, ptr @next
      %fewer = sub i32 %left, 1
      %result = tail call tailcc i32 %handler(i32 %fewer)
      ret i32 %result
    }
    define tailcc i32 @f(i32 %left) noinline !prof !0 {
    entry:
      %done = icmp eq i32 %left, 0
      br i1 %done, label %end, label %again, !prof !1
    again:
      %result = tail call tailcc i32 @step(i32 %left)
      ret i32 %result
    end:
      ret i32 7
    }
    define i32 @main() { %result = call tailcc i32 @f(i32 2000000)\n ret i32 %result }
    !0 = !{!"function_entry_count", i64 2000000}
    !1 = !{!"branch_weights", i32 1, i32 2000000}`;
  const { text, codes } = applyPass(pass, ir);
  expect(codes).toContain('not-inlinable');
  expect(runIr(text).status).toBe(7);
});
