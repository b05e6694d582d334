import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { getCalleeSymbol } from '../../../../../src/main/formats/llvm/ir/details.ts';
import { toFunctionName } from '../../../../../src/main/formats/llvm/ir/names.ts';
import { cloneFunction } from '../../../../../src/main/formats/llvm/transform/clone-function.ts';
import { inlineCall } from '../../../../../src/main/formats/llvm/transform/inline/inline-call.ts';
import { checkInlinable } from '../../../../../src/main/formats/llvm/transform/inline/legality.ts';
import { removeUnreachableBlocks } from '../../../../../src/main/core/transform/prune-unreachable.ts';
import { runIr } from '../../../../support/llvm.ts';
import { hasShared, listSharedFiles } from '../../../../support/shared.ts';
import {
  compileC,
  extractDefinition,
  expectSameOutput,
  openIr,
  exportVerifiedIr,
} from '../../../../support/modules.ts';

function loadCallSites(ir: string) {
  const module = openIr(ir);
  const [caller, callee] = ['main', 'f'].map((name) => module.load(name));
  for (const func of [caller, callee]) module.computeCounts(func);
  const calls = caller.blocks
    .flatMap((block) => block.getInstructions())
    .filter((call) => getCalleeSymbol(call) === '@f');
  expect(calls).not.toHaveLength(0);
  return { module, caller, callee, calls };
}

/** Inlines every call of `f` in `main`. */
function inlineAllCalls(ir: string) {
  const { module, caller, callee, calls } = loadCallSites(ir);
  for (const call of calls) {
    expect(checkInlinable(module, call, callee)).toBeNull();
    inlineCall(module, call, callee);
  }
  removeUnreachableBlocks(caller);
  module.save(caller);
  return exportVerifiedIr(module);
}

const LOOP_SOURCE = `int printf(const char *, ...);
  struct Big { long a[5]; };
  int f(struct Big b, int n) { int t[4] = {0}; for (int i = 0; i < n; i++) { if (i > 6) return -1; t[i & 3] += b.a[1]++; }
    done: return t[n & 3]; }
  int main(int argc, char **argv) { struct Big b = {{1, 2}};
    for (int i = argc; i < 9; i++) printf("%d %d %ld\\n", f(b, i), f(b, 2), b.a[1]); }`;

describe('inlining', () => {
  it('copies byval arguments, joins returns and chains debug locations', () => {
    const before = compileC(LOOP_SOURCE, '-O1', '-g', '-fno-inline-functions').replaceAll('noinline ', '');
    const inlinedIr = inlineAllCalls(before);
    expect(extractDefinition(inlinedIr, 'main')).not.toContain('@f(');
    expect(inlinedIr).toContain('inlinedAt:');
    expectSameOutput(before, inlinedIr);
  });

  it('routes throws and resumes to the handlers of an invoke', () => {
    const source = `extern "C" int printf(const char *, ...);
      struct Noisy { ~Noisy() { printf("cleanup\\n"); } };
      void raise(int n) { if (n == 1) throw 1; if (n == 2) throw 2.0; if (n == 3) throw 'c'; }
      extern "C" int f(int n) { raise(n - 4); Noisy noisy; try { raise(n); } catch (char) { return 7; } return n; }
      int main() { for (int i = 0; i < 7; i++) try { printf("%d\\n", f(i)); }
        catch (int) { printf("int %d\\n", i); } catch (double) { printf("double %d\\n", i); } }`;
    const before = compileC(source, '-x', 'c++', '-O1', '-g', '-fno-inline-functions').replaceAll('noinline ', '');
    const [expected, actual] = [before, inlineAllCalls(before)].map((ir) => runIr(ir, { link: ['-lstdc++'] }));
    expect(expected.stdout).toContain('cleanup\ndouble 2');
    expect(actual).toEqual(expected);
  });

  it('drops tail markers, scales value profiles, clones scopes and raises the stack protector', () => {
    const inlinedIr = inlineAllCalls(`
      define void @f(ptr %p) sspstrong !prof !0 { tail call void %p(), !prof !2, !noalias !3
        ret void }
      define void @main(ptr %p) ssp mustprogress !prof !1 { call void @f(ptr %p)
        ret void }
      !0 = !{!"function_entry_count", i64 100}
      !1 = !{!"function_entry_count", i64 25}
      !2 = !{!"VP", i32 0, i64 100, i64 77, i64 80}
      !3 = !{!4}
      !4 = distinct !{!4, !5}
      !5 = distinct !{!5}`);
    expect(extractDefinition(inlinedIr, 'main')).not.toMatch(/tail|!noalias !3/);
    expect(inlinedIr).toContain('!{!"VP", i32 0, i64 25, i64 77, i64 20}');
    expect(inlinedIr).toContain('= { sspstrong }');
  });

  it.each([
    ['variable number', 'void @f(...)', ''],
    ['linker may replace', 'weak void @f()', ''],
    ['target feature +avx2', 'void @f() "target-features"="+avx2"', ''],
    ['sanitize_address', 'void @f() sanitize_address', ''],
    ['signature', 'fastcc void @f()', ''],
    ['returnaddress', 'void @f()', '%a = call ptr @llvm.returnaddress(i32 0)'],
    ['dynamic stack allocation', 'void @f()', '%n = load i32, ptr @g\n%a = alloca i8, i32 %n'],
    ['@g, which the linker may discard', 'linkonce_odr void @f() comdat', 'store i32 1, ptr @g'],
  ])('reports the legality failure: %s', (reason, header, body) => {
    const { module, callee, calls } = loadCallSites(
      `$f = comdat any\n@g = internal global i32 0, comdat($f)\ndefine ${header} {\n${body}\nret void\n}
      define void @main() {\ncall void @f()\nret void\n}`,
    );
    expect(checkInlinable(module, calls[0], callee)?.reason).toContain(reason);
  });
});

it.skipIf(!hasShared)(
  "inlines every legal call in LLVM's tests, which are outside the repository",
  { timeout: 120_000 },
  () => {
    let inlinedCallCount = 0;
    for (const file of listSharedFiles('data/llvm-tests', '.ll')) {
      const module = openIr(readFileSync(file));
      for (const { name } of module.listFunctions()) {
        const caller = module.load(name);
        const before = inlinedCallCount;
        for (const call of caller.blocks.flatMap((block) => block.getInstructions())) {
          const target = module.getFunctionInfo(toFunctionName(getCalleeSymbol(call) ?? '@'));
          const callee = target && module.load(target.name);
          if (!callee || checkInlinable(module, call, callee)) continue;
          inlineCall(module, call, callee);
          inlinedCallCount++;
        }
        if (inlinedCallCount === before) continue;
        removeUnreachableBlocks(caller);
        module.save(caller);
      }
      if (module.getChanges().length > 0) expect.soft(() => exportVerifiedIr(module), file).not.toThrow();
    }
    expect(inlinedCallCount).toBeGreaterThan(0);
  },
);

it('clones a function with separate debug info', () => {
  const module = openIr(compileC(LOOP_SOURCE, '-O2', '-g'));
  for (const name of ['f', 'main']) module.save(cloneFunction(module, module.load(name), `${name}.copy`).clone);
  const text = exportVerifiedIr(module);
  expect(text).toMatch(/distinct !DISubprogram\(name: "f".*linkageName: "f.copy"/);
  expect(extractDefinition(text, 'f.copy')).toMatch(/^define internal [^]*#dbg_value/);
});
