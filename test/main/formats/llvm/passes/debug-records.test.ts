import { expect, it } from 'vitest';
import { verifyIr } from '../../../../support/llvm.ts';
import { optimizeIr } from '../../../../support/modules.ts';

const DEBUG_INFO = `
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "t.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition, type: !7)
!4 = !DILocalVariable(name: "v", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = distinct !DISubprogram(name: "callee", unit: !0, spFlags: DISPFlagDefinition, type: !7)
!7 = !DISubroutineType(types: !{})`;

it('preserves empty debug records and dbg_declare when a compare chain is reordered', () => {
  const ir = `define i32 @f(i32 %x, ptr %slot) !dbg !3 !prof !{!"function_entry_count", i64 1000} {
  %a = icmp eq i32 %x, 1
  br i1 %a, label %rare, label %next, !prof !{!"branch_weights", i32 1, i32 999}
next:
    #dbg_value(!{}, !4, !DIExpression(), !5)
    #dbg_declare(ptr %slot, !4, !DIExpression(), !5)
  %b = icmp eq i32 %x, 2
  br i1 %b, label %common, label %rare, !prof !{!"branch_weights", i32 990, i32 9}
common:
  ret i32 1
rare:
  ret i32 2
}${DEBUG_INFO}`;
  const { text, remarks } = optimizeIr(ir, { passes: ['chain'] });
  expect(remarks).toMatchObject([{ code: 'reordered' }]);
  expect(text).toContain('#dbg_declare(ptr %slot');
  verifyIr(text);
});

it('adds a debug location to an indirect call that is folded to a direct call', () => {
  const ir = `@table = constant ptr @callee
define void @callee() !dbg !6 {
  ret void
}
define void @f() !dbg !3 {
  %p = load ptr, ptr @table
  call void %p()
  ret void
}${DEBUG_INFO}`;
  const { text } = optimizeIr(ir, { passes: ['simplify'] });
  expect(text).toContain('call void @callee()');
  verifyIr(text);
});
