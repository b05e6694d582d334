import { describe, expect, it } from 'vitest';
import { InputError, UsageError } from '../../../../../../src/main/core/errors.ts';
import { runIr } from '../../../../../support/llvm.ts';
import { applyPass, compileC, extractDefinition, expectSameOutput, openIr } from '../../../../../support/modules.ts';

const extractBlocks = (ir: string, blocks: string) =>
  applyPass('outline', ir, { function: 'f', settings: { 'outline.blocks': blocks } });

const DRIVER_IR = `
@format = constant [4 x i8] c"%d\\0A\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = call i32 @f(i32 %i)
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 12
  br i1 %more, label %loop, label %end
end:
  ret i32 0
}`;

const MULTI_EXIT_IR = `
define i32 @f(i32 %n) !prof !0 {
entry:
  %small = icmp ult i32 %n, 2
  br i1 %small, label %join, label %head, !prof !1
head:
  %twice = shl i32 %n, 1
  switch i32 %n, label %left [ i32 3, label %right
    i32 4, label %other
    i32 5, label %early ], !prof !2
left:
  br label %join
right:
  br label %join
early:
  ret i32 %twice
other:
  %more = add i32 %twice, 100
  ret i32 %more
join:
  %result = phi i32 [ 0, %entry ], [ %twice, %left ], [ 7, %right ]
  ret i32 %result
}
!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 60, i32 40}
!2 = !{!"branch_weights", i32 20, i32 10, i32 7, i32 3}
${DRIVER_IR}`;

describe('extracting selected blocks', () => {
  it('splits an exit phi and sets the weight of each exit', () => {
    const { text, module, remarks } = extractBlocks(MULTI_EXIT_IR, 'right, left,%head,early');
    expect(remarks[0].reason).toBe('Moved 4 blocks to f.outlined, with 1 input, 3 outputs and 3 exits.');
    expect(extractDefinition(text, 'f.outlined')).toMatch(/phi i32 (?=.*\[ %twice, %left \])(?=.*\[ 7, %right \])/);
    expect(extractDefinition(text, 'f')).toMatch(/phi i32 \[ 0, %entry \], \[ %\S+, %head \]\n/);
    expect(module.load('f.outlined').entryCount).toBe(40);
    const exits = module.load('f').blocks[1].successors.map(({ to, weight }) => [to.label, weight]);
    expect(Object.fromEntries(exits)).toEqual({ join: 30, other: 7, 'outlined.return': 3 });
    expectSameOutput(MULTI_EXIT_IR, text);
  });

  it('extracts an entire function, and a loop with two entry edges', () => {
    expectSameOutput(MULTI_EXIT_IR, extractBlocks(MULTI_EXIT_IR, 'entry,head,left,right,early,other,join').text);
    const ir = `define i32 @f(i32 %n) {
      entry:
        %odd = trunc i32 %n to i1
        br i1 %odd, label %side, label %loop
      side:
        br label %loop
      loop:
        %a = phi i32 [ 1, %entry ], [ 2, %side ], [ %b, %loop ]
        %b = phi i32 [ %n, %entry ], [ 3, %side ], [ %sum, %loop ]
        %sum = add i32 %a, %b
        %more = icmp ult i32 %sum, 50
        br i1 %more, label %loop, label %end
      end:
        ret i32 %a
      }${DRIVER_IR}`;
    const { text, codes } = extractBlocks(ir, 'loop');
    expect(codes).toEqual(['chosen-blocks']);
    expectSameOutput(ir, text);
  });

  it('moves a region-local alloca, and does not restart the lifetime of a live one', () => {
    const ir = `define i32 @f(i32 %n) {
      entry:
        %own = alloca i32
        %late = alloca i32
        %held = alloca i32
        call void @llvm.lifetime.start.p0(ptr %held)
        store i32 %n, ptr %held
        br label %body
      body:
        call void @llvm.lifetime.start.p0(ptr %own)
        %old = load i32, ptr %held
        store i32 %old, ptr %own
        call void @llvm.lifetime.end.p0(ptr %held)
        call void @llvm.lifetime.start.p0(ptr %held)
        call void @llvm.lifetime.start.p0(ptr %late)
        %copy = load i32, ptr %own
        store i32 %copy, ptr %late
        call void @llvm.lifetime.end.p0(ptr %own)
        br label %end
      end:
        %result = load i32, ptr %late
        ret i32 %result
      }${DRIVER_IR}`;
    const { text } = extractBlocks(ir, 'body');
    expect(extractDefinition(text, 'f.outlined')).toContain('%own = alloca');
    expect(extractDefinition(text, 'f').match(/lifetime.*/g)).toEqual(['lifetime.start.p0(ptr %late)']);
    expectSameOutput(ir, text);
  });

  it('inherits only the attributes that hold for every part of a function', () => {
    const { text } = extractBlocks(
      `define void @f() willreturn nounwind sspstrong memory(none) "thunk" "target-cpu"="znver3" section ".mine" {
      entry:\nbr label %a\na:\nunreachable\n}`,
      'a',
    );
    expect(extractDefinition(text, 'f.outlined')).toContain('section ".mine"');
    expect(text).toContain('{ nounwind sspstrong "target-cpu"="znver3" noinline noreturn }');
  });

  it('creates a new subprogram and assignment IDs, and drops debug uses of addresses in the caller', () => {
    const source = `void use(int *); int f(int n) { int a[2] = {0}, k = n * 3;
      if (n > 4) { again: a[0] = n; for (int i = 0; i < n; i++) use(a); if (a[1]) goto again; } use(a); return k; }`;
    const ir = compileC(source, '-O1', '-g', '-fno-discard-value-names');
    const labels = openIr(ir)
      .load('f')
      .blocks.map(({ label }) => label);
    const { text, codes } = extractBlocks(ir, labels.slice(1, -1).join());
    expect(codes).toEqual(['chosen-blocks']);
    const [callerIds, extractedIds] = ['f', 'f.outlined'].map(
      (name) => extractDefinition(text, name).match(/DIAssignID !\d+/g) ?? [],
    );
    expect(extractedIds).not.toHaveLength(0);
    expect(extractedIds.filter((id) => (callerIds as string[]).includes(id))).toEqual([]);
    expect(text).toContain('distinct !DISubprogram(name: "f.outlined"');
    expect(extractDefinition(text, 'f')).toMatch(/@f.outlined\(.*!dbg/);
  });

  it('moves an invoke together with its cleanup and resume', () => {
    const source = `extern "C" int printf(const char *, ...);
      struct Noisy { ~Noisy() { printf("cleanup\\n"); } };
      [[gnu::noinline]] void fail(int n) { if (n) throw n; }
      extern "C" [[gnu::noinline]] void f(int n) { Noisy noisy; fail(n); }
      int main() { f(0); try { f(5); } catch (int n) { printf("%d\\n", n); } }`;
    const ir = compileC(source, '-x', 'c++', '-O1');
    const { text } = extractBlocks(
      ir,
      openIr(ir)
        .load('f')
        .blocks.map(({ label }) => label)
        .join(),
    );
    expect(extractDefinition(text, 'f.outlined')).toMatch(/personality[^]*resume/);
    expect(runIr(text, { link: ['-lstdc++'] }).stdout).toBe('cleanup\ncleanup\n5\n');
  });

  it('reports an invalid block selection', () => {
    expect(() => extractBlocks(MULTI_EXIT_IR, 'head,nowhere')).toThrow(InputError);
    expect(() => applyPass('outline', MULTI_EXIT_IR, { settings: { 'outline.blocks': 'head' } })).toThrow(UsageError);
    expect(extractBlocks(MULTI_EXIT_IR, 'left,join').warnings[0]).toContain('second entry: block join');
  });
});

describe('extraction legality failures', () => {
  it.each([
    ['stack allocation', '%s = alloca i32'],
    ['returns_twice', '%r = call i32 @twice(ptr null)'],
    ['returns_twice', '%r = call i32 @setjmp(ptr null)'],
    ['returnaddress', '%r = call ptr @llvm.returnaddress(i32 0)'],
    ['frameaddress', '%r = call ptr @llvm.frameaddress.p0(i32 0)'],
    ['convergent', 'call void @plain() convergent'],
    ['musttail', 'musttail call void @plain()'],
    ['type ID', '%r = call i32 @llvm.eh.typeid.for.p0(ptr null)'],
    ['stackrestore', 'call void @llvm.stackrestore.p0(ptr %saved)'],
    ['va_start', 'call void @llvm.va_start.p0(ptr %saved)'],
    ['deoptimize', 'call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]'],
    ['address of a block', 'store i64 ptrtoint (ptr blockaddress(@g, %b) to i64), ptr %saved'],
    ['token', 'call void @llvm.use(token %token)'],
  ])('%s', (reason, line) => {
    const { remarks, module } = extractBlocks(
      `declare i32 @twice(ptr) returns_twice
      declare i32 @setjmp(ptr)
      declare void @plain()
      define void @g() {\nbr label %b\nb:\nret void\n}
      define void @f() {\n%saved = call ptr @llvm.stacksave.p0()\n%token = call token @llvm.make()
      br label %a\na:\n${line}\nret void\n}`,
      'a',
    );
    expect(remarks).toMatchObject([{ kind: 'missed', reason: expect.stringContaining(reason) }]);
    expect(module.getChanges()).toEqual([]);
  });
});
