import { expect, it } from 'vitest';
import { hashName } from '../../../../../src/main/formats/llvm/profile/profile-names.ts';
import { optimizeIr } from '../../../../support/modules.ts';

const createModule = (profileFormat: string, flags = '') => `
define i32 @target(i32 %x) !prof !0 {
  ret i32 %x
}
define i32 @f(ptr %callee) !prof !0 {
  %result = call i32 %callee(i32 1), !prof !1
  ret i32 %result
}
!llvm.module.flags = !{!2${flags}}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"VP", i32 0, i64 1000, i64 ${BigInt.asIntN(64, hashName('target'))}, i64 1000}
!2 = !{i32 1, !"ProfileSummary", !3}
!3 = !{!4}
!4 = !{!"ProfileFormat", !"${profileFormat}"}
!5 = !{i32 1, !"EnableSplitLTOUnit", i32 1}
`;

const getPromotionRemark = (ir: string) =>
  optimizeIr(ir, { passes: ['chain'] }).remarks.find(({ code }) => code === 'promoted')!;

it('credits a promoted call with the inlined call, and charges it for the guard', () => {
  const { estimate } = getPromotionRemark(createModule('InstrProf'));
  expect(estimate).toMatchObject({ removedInstructions: 7000, addedInstructions: 3000 });
});

it("counts nothing for a target that LLVM's LTO pipeline promotes by itself", () => {
  const { estimate } = getPromotionRemark(createModule('InstrProf', ', !5'));
  expect(estimate).toMatchObject({ removedInstructions: 0, addedInstructions: 0, codeGrowth: 0 });
});

it('reports no estimate for sampled counts, which have no absolute scale', () => {
  expect(getPromotionRemark(createModule('SampleProfile')).estimate).toBeUndefined();
});
