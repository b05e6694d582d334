import { describe, expect, it } from 'vitest';
import { extractDefinition } from '../../../../../support/modules.ts';
import { runSpecialize } from './support.ts';

const buildProgram = ({ attributes = '', call = 'call', slow = '%slow = mul i32 %x, %x' } = {}) => `
define i32 @g(i32 %x, i32 %mode) ${attributes} !prof !0 {
entry:
  %plain = icmp eq i32 %mode, 0
  br i1 %plain, label %other, label %divide, !prof !1
divide:
  %quotient = udiv i32 %x, %mode
  ret i32 %quotient
other:
  ${slow}
  ret i32 %slow
}
define i32 @f(i32 %x) !prof !0 {
  %result = ${call} i32 @g(i32 %x, i32 7)
  ret i32 %result
}`;

describe('a hot call', () => {
  it('is inlined and folded if the callee is small, and its count is subtracted from the entry count', () => {
    const { text, applied, module } = runSpecialize(buildProgram());
    expect(applied).toEqual(['inlined']);
    expect(extractDefinition(text, 'f')).toContain('udiv i32 %x, 7');
    expect(extractDefinition(text, 'f')).not.toContain('icmp');
    expect(module.load('g').entryCount).toBe(0);
  });

  it('is specialized for its constant arguments if the callee cannot be inlined', () => {
    const { text, applied, module } = runSpecialize(buildProgram({ attributes: 'noinline' }));
    expect(applied).toEqual(['cloned']);
    expect(extractDefinition(text, 'g.specialized')).toContain('udiv i32 %x, 7');
    expect(['g', 'g.specialized'].map((name) => module.load(name).entryCount)).toEqual([0, 1000]);
  });

  it('is not specialized in a cycle of tail calls', () => {
    const cycle = buildProgram({ attributes: 'noinline', call: 'tail call', slow: '%slow = tail call i32 @f(i32 %x)' });
    expect(runSpecialize(cycle).applied).not.toContain('cloned');
  });

  it("is not specialized for a global variable's address, which the callee's memory attribute does not cover", () => {
    const { applied } = runSpecialize(`
@total = global i32 0
define i32 @g(ptr %p) noinline memory(argmem: read) !prof !0 {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %zero, label %read, !prof !1
read:
  %value = load i32, ptr %p
  ret i32 %value
zero:
  ret i32 0
}
define i32 @f(i32 %x) !prof !0 {
  store i32 %x, ptr @total
  %result = call i32 @g(ptr @total)
  ret i32 %result
}`);
    expect(applied).toEqual([]);
  });

  it('is not inlined if an earlier inlined callee has a different personality function', () => {
    const buildCallee = (name: string, personality: string) => `
declare i32 @${personality}(...)
define i32 @${name}(i32 %x) personality ptr @${personality} !prof !0 {
  ret i32 %x
}`;
    const result = runSpecialize(`${buildCallee('g', '__gcc_personality_v0')}${buildCallee('h', '__gxx_personality_v0')}
define i32 @f(i32 %x) !prof !0 {
  %first = call i32 @g(i32 %x)
  %second = call i32 @h(i32 %first)
  ret i32 %second
}`);
    expect(result).toMatchObject({ applied: ['inlined'], missed: ['not-inlinable'] });
  });

  it.each([
    ['', ['cloned']],
    ['comdat($f)', []],
  ])('is specialized for an internal function only if the linker cannot discard it: %s', (comdat, expected) => {
    const { applied } = runSpecialize(`
$f = comdat any
define internal i32 @step(i32 %x) ${comdat} {
  ret i32 %x
}
define i32 @g(ptr %action, i32 %x) noinline !prof !0 {
  %stepped = call i32 %action(i32 %x)
  %result = add i32 %stepped, 1
  ret i32 %result
}
define linkonce_odr i32 @f(i32 %x) comdat !prof !0 {
  %result = call i32 @g(ptr @step, i32 %x)
  ret i32 %result
}`);
    expect(applied).toEqual(expected);
  });

  it('is inlined at an invoke without TBAA metadata, which is invalid on an invoke', () => {
    const { applied } = runSpecialize(`
declare i32 @__gcc_personality_v0(...)
define i32 @h(i32 %x) {
  ret i32 %x
}
define i32 @g(i32 %x) !prof !0 {
  %result = call i32 @h(i32 %x), !tbaa !3
  ret i32 %result
}
define i32 @f(i32 %x) personality ptr @__gcc_personality_v0 !prof !0 {
  %result = invoke i32 @g(i32 %x) to label %done unwind label %pad
done:
  ret i32 %result
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret i32 0
}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"root"}`);
    expect(applied).toEqual(['inlined']);
  });
});
